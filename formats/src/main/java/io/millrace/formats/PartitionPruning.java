package io.millrace.formats;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.expr.RowFilter;
import io.millrace.columnar.expr.UsedColumns;
import io.millrace.core.MillraceException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Divides a filter between the folders of a table and its files. */
public final class PartitionPruning {
    private PartitionPruning() {}

    /**
     * The partitions in which the filter may be true, ascending. One for which it cannot be evaluated is kept, so that
     * the error arises only if a row of it comes that far.
     *
     * @param values the value of each partition, by the column's position in the table
     */
    public static int[] mayMatch(@Nullable Expr filter, Map<Integer, Column> values, int partitions) {
        Expr condition = implied(filter, values::containsKey);
        int[] all = Columns.range(0, partitions);
        if (condition == null) {
            return all;
        }
        Batch batch = asRows(values, partitions);
        RowFilter test = new RowFilter(condition);
        try {
            return test.select(batch);
        } catch (MillraceException inSomePartition) {
            return Arrays.stream(all)
                    .filter(partition -> mayMatch(test, batch.gather(all, partition, partition + 1)))
                    .toArray();
        }
    }

    /** The partitions for which a condition on their columns alone is true, ascending: all of them without one. */
    public static int[] matching(@Nullable Expr condition, Map<Integer, Column> values, int partitions) {
        return condition == null
                ? Columns.range(0, partitions)
                : new RowFilter(condition).select(asRows(values, partitions));
    }

    private static Batch asRows(Map<Integer, Column> values, int partitions) {
        int width = values.isEmpty() ? 0 : Collections.max(values.keySet()) + 1;
        return UsedColumns.spread(
                new Batch(partitions, List.copyOf(values.values())), List.copyOf(values.keySet()), width);
    }

    private static boolean mayMatch(RowFilter test, Batch partition) {
        try {
            return test.select(partition).length > 0;
        } catch (MillraceException onlyIfReached) {
            return true;
        }
    }

    /** A condition on the known columns alone that is true wherever the filter is, or null if there is none. */
    static @Nullable Expr implied(@Nullable Expr filter, IntPredicate known) {
        if (filter == null || usesOnly(filter, known)) {
            return filter;
        }
        if (!(filter instanceof Expr.Call call) || !List.of("and", "or").contains(call.function())) {
            return null;
        }
        Expr joined = null;
        for (Expr argument : call.arguments()) {
            Expr part = implied(argument, known);
            if (part != null) {
                joined = joined == null ? part : Expressions.call(call.function(), List.of(joined, part));
            } else if (call.function().equals("or")) {
                return null;
            }
        }
        return joined;
    }

    /** Whether an expression reads no other columns. */
    public static boolean usesOnly(Expr expression, IntPredicate known) {
        if (expression instanceof Expr.Call call) {
            return call.arguments().stream().allMatch(argument -> usesOnly(argument, known));
        }
        return !(expression instanceof Expr.ColumnRef column) || known.test(column.index());
    }
}
