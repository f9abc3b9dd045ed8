package io.millrace.formats.parquet.read;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Schema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a file's rows without reading them.
 *
 * @param rows negative if unknown
 * @param columns by their position in the table
 */
public record FileStatistics(long rows, Map<Integer, ColumnBounds> columns) {
    public static final FileStatistics UNKNOWN = new FileStatistics(Zone.UNKNOWN, Map.of());

    /** Tells from its statistics whether a file may hold a row that passes the filter. In doubt, it may. */
    public static Predicate<FileStatistics> mayPass(Expr filter, Schema schema) {
        Condition condition = Condition.of(filter);
        return statistics -> statistics.mayPass(condition, schema);
    }

    private boolean mayPass(Condition condition, Schema schema) {
        if (condition instanceof Condition.AllOf all) {
            return all.parts().stream().allMatch(part -> mayPass(part, schema));
        }
        if (condition instanceof Condition.AnyOf any) {
            return any.parts().stream().anyMatch(part -> mayPass(part, schema));
        }
        if (!(condition instanceof Condition.OnColumn test)) {
            return true;
        }
        ColumnBounds bounds = columns.getOrDefault(test.column(), ColumnBounds.UNKNOWN);
        boolean mayHoldValue = bounds.nulls() < 0 || bounds.nulls() != rows;
        if (test instanceof Condition.Comparison comparison) {
            boolean mayHoldNan = schema.field(test.column()).type().isFloating();
            return mayHoldValue && ZoneJudge.mayPass(comparison, bounds.min(), bounds.max(), mayHoldNan);
        }
        return ((Condition.NullTest) test).wantsNull() ? bounds.nulls() != 0 : mayHoldValue;
    }

    /** From the footer, for the columns that are not nested. */
    static FileStatistics of(TableFile file, Schema schema) throws IOException {
        List<ParquetFile.Group> groups = file.footer().groups();
        Map<Integer, ColumnBounds> columns = new TreeMap<>();
        for (int column = 0; column < schema.size(); column++) {
            DataType type = schema.field(column).type();
            if (!type.isNested() && file.shape(column) != null) {
                columns.put(column, bounds(file, groups, column, type));
            }
        }
        return new FileStatistics(file.footer().rows(), columns);
    }

    private static ColumnBounds bounds(TableFile file, List<ParquetFile.Group> groups, int column, DataType type) {
        List<@Nullable Object> ends = new ArrayList<>();
        long nulls = 0;
        for (ParquetFile.Group group : groups) {
            ChunkSummary summary = file.chunks(group, column).get(0);
            Zone zone = summary.zone();
            nulls = nulls < 0 || zone.nulls() < 0 ? Zone.UNKNOWN : nulls + zone.nulls();
            if (zone.mayHoldValue()) {
                ends.add(ZoneJudge.bound(zone.min(), summary.chunk().column(), type));
                ends.add(ZoneJudge.bound(zone.max(), summary.chunk().column(), type));
            }
        }
        if (ends.isEmpty() || ends.contains(null)) {
            return new ColumnBounds(null, null, nulls);
        }
        Object min = requireNonNull(ends.get(0));
        Object max = min;
        for (Object end : ends) {
            min = ZoneJudge.compare(requireNonNull(end), min) == Condition.LESS ? end : min;
            max = ZoneJudge.compare(end, max) == Condition.GREATER ? end : max;
        }
        return new ColumnBounds(min, max, nulls);
    }
}
