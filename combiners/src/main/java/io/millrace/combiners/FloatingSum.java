package io.millrace.combiners;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.LongColumn;
import java.util.Arrays;
import java.util.List;

/** Sums doubles. As in every engine, the last bits depend on the order of the rows. */
final class FloatingSum extends Accumulator {
    private double[] totals = new double[0];

    @Override
    void grow(int newCapacity) {
        totals = Arrays.copyOf(totals, newCapacity);
    }

    @Override
    void merge(RowGroups rows, Batch states) {
        int[] groups = rows.groupOfRow();
        Column values = states.column(0);
        long[] bits = ((LongColumn) values).values();
        double[] sums = totals;
        for (int row = 0; row < groups.length; row++) {
            sums[groups[row]] += Double.longBitsToDouble(bits[row]);
        }
    }

    @Override
    List<Column> read(int from, int to) {
        return List.of(column(totals, from, to));
    }

    static Column column(double[] values, int from, int to) {
        long[] bits = new long[to - from];
        for (int i = 0; i < bits.length; i++) {
            bits[i] = Double.doubleToRawLongBits(values[from + i]);
        }
        return new LongColumn(bits.length, bits, null);
    }

    @Override
    long stateBytes() {
        return 8L * totals.length;
    }
}
