package io.millrace.combiners;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.type.DataType;
import java.util.Arrays;
import java.util.List;

/** Counts the rows in which no operand is null. */
record CountFold(List<Operand> operands) implements Fold {
    /** With this many rows for each group, counting the batch once for all folds beats a loop for each. */
    private static final int ROWS_PER_SHARED_COUNT = 8;

    /** The result of a count, which is never null. */
    static Column orZero(Column counts) {
        if (counts.nulls() == null) {
            return counts;
        }
        long[] values = Arrays.copyOf(((LongColumn) counts).values(), counts.size());
        for (int row = 0; row < values.length; row++) {
            values[row] = counts.isNull(row) ? 0 : values[row];
        }
        return new LongColumn(values.length, values, null);
    }

    @Override
    public String name() {
        return "count";
    }

    @Override
    public List<DataType> stateTypes() {
        return List.of(DataType.BIGINT);
    }

    @Override
    public List<Column> lift(Batch operands) {
        return List.of(orZero(Constants.ones(operands.size()).withNulls(Columns.anyNull(operands.columns()))));
    }

    @Override
    public Accumulator newAccumulator() {
        return new Counts();
    }

    private static final class Counts extends Accumulator {
        private long[] counts = new long[0];

        @Override
        void grow(int newCapacity) {
            counts = Arrays.copyOf(counts, newCapacity);
        }

        @Override
        void merge(RowGroups rows, Batch states) {
            long[] totals = counts;
            if (Constants.isOnes(states.column(0)) && rows.groupCount() <= states.size() / ROWS_PER_SHARED_COUNT) {
                int[] sizes = rows.sizes();
                for (int group = 0; group < sizes.length; group++) {
                    totals[group] += sizes[group];
                }
                return;
            }
            int[] groups = rows.groupOfRow();
            long[] values = ((LongColumn) states.column(0)).values();
            for (int row = 0; row < groups.length; row++) {
                totals[groups[row]] += values[row];
            }
        }

        @Override
        List<Column> read(int from, int to) {
            return List.of(new LongColumn(to - from, Arrays.copyOfRange(counts, from, to), null));
        }

        @Override
        long stateBytes() {
            return 8L * counts.length;
        }
    }
}
