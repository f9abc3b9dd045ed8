package io.millrace.formats.parquet.write;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.NestedColumn;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Takes columns apart into their primitives, with the levels of the layout that {@link ParquetSchema} declares. */
final class Shredder {
    private static final int ENDED = -1;

    /** Entries on their way down. Each is at a row of the column reached, or has ended at a null or an empty list. */
    private record Entries(int[] rows, int[] repetitions, int[] definitions, int depth) {}

    private final Field field;
    private final int size;
    private final List<Leaf> leaves;

    private Shredder(Field field, int size, List<Leaf> leaves) {
        this.field = field;
        this.size = size;
        this.leaves = leaves;
    }

    static List<Leaf> leavesOf(Schema schema, Batch batch) {
        List<Leaf> leaves = new ArrayList<>(schema.size());
        int size = batch.size();
        for (int column = 0; column < schema.size(); column++) {
            Field field = schema.field(column);
            if (field.type().isNested()) {
                Entries rows = new Entries(Columns.range(0, size), new int[size], new int[size], 0);
                new Shredder(field, size, leaves)
                        .descend(field.type(), batch.column(column), optional(rows, batch.column(column)));
            } else {
                leaves.add(new Leaf(batch.column(column), null));
            }
        }
        return leaves;
    }

    /** The entries that have not ended are at rows that are not null. */
    private void descend(DataType type, Column column, Entries entries) {
        if (!(column instanceof NestedColumn nested)) {
            leaves.add(leaf(column, entries));
            return;
        }
        Entries inside = type.kind() == DataType.Kind.STRUCT
                ? fields(entries, nested.offsets())
                : elements(entries, nested.offsets());
        for (int child = 0; child < nested.children().size(); child++) {
            Column values = nested.children().get(child);
            boolean key = type.kind() == DataType.Kind.MAP && child == 0;
            descend(
                    type.children().get(child).type(),
                    values,
                    key ? required(inside, values) : optional(inside, values));
        }
    }

    private static Entries optional(Entries entries, Column column) {
        int[] rows = entries.rows().clone();
        int[] definitions = entries.definitions().clone();
        for (int entry = 0; entry < rows.length; entry++) {
            if (rows[entry] != ENDED && !column.isNull(rows[entry])) {
                definitions[entry]++;
            } else {
                rows[entry] = ENDED;
            }
        }
        return new Entries(rows, entries.repetitions(), definitions, entries.depth());
    }

    private Entries required(Entries entries, Column keys) {
        for (int row : entries.rows()) {
            if (row != ENDED && keys.isNull(row)) {
                throw new MillraceException(
                        ErrorCode.INVALID_ARGUMENT,
                        "The column \"" + field.name() + "\" holds a map with a null key, which Parquet does not allow."
                                + " Write it as to_json(" + field.name() + "), or leave it out.");
            }
        }
        return entries;
    }

    private static Entries fields(Entries entries, int[] offsets) {
        int[] rows = entries.rows().clone();
        for (int entry = 0; entry < rows.length; entry++) {
            rows[entry] = rows[entry] == ENDED ? ENDED : offsets[rows[entry]];
        }
        return new Entries(rows, entries.repetitions(), entries.definitions(), entries.depth());
    }

    private static Entries elements(Entries entries, int[] offsets) {
        int count = 0;
        for (int row : entries.rows()) {
            count += row == ENDED ? 1 : Math.max(1, offsets[row + 1] - offsets[row]);
        }
        int[] rows = new int[count];
        int[] repetitions = new int[count];
        int[] definitions = new int[count];
        int depth = entries.depth() + 1;
        Arrays.fill(repetitions, depth);
        for (int entry = 0, at = 0; at < count; entry++) {
            int row = entries.rows()[entry];
            int definition = entries.definitions()[entry];
            repetitions[at] = entries.repetitions()[entry];
            if (row == ENDED || offsets[row] == offsets[row + 1]) {
                rows[at] = ENDED;
                definitions[at++] = definition;
                continue;
            }
            for (int element = offsets[row]; element < offsets[row + 1]; element++) {
                rows[at] = element;
                definitions[at++] = definition + 1;
            }
        }
        return new Entries(rows, repetitions, definitions, depth);
    }

    private Leaf leaf(Column column, Entries entries) {
        int[] rows = entries.rows();
        int[] present = new int[rows.length];
        int[] firstEntries = new int[size + 1];
        int[] firstValues = new int[size + 1];
        int count = 0;
        for (int entry = 0, row = 0; entry < rows.length; entry++) {
            firstEntries[row] = entry;
            firstValues[row] = count;
            row += entries.repetitions()[entry] == 0 ? 1 : 0;
            present[count] = rows[entry];
            count += rows[entry] == ENDED ? 0 : 1;
        }
        firstEntries[size] = rows.length;
        firstValues[size] = count;
        Column values = column.withNulls(null);
        return new Leaf(
                count == column.size() ? values : values.gather(present, 0, count),
                new Leaf.Nesting(entries.repetitions(), entries.definitions(), firstEntries, firstValues));
    }
}
