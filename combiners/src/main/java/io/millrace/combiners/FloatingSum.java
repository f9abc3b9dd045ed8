package io.millrace.combiners;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.LongColumn;
import java.util.Arrays;

/** Sums doubles. As in every engine, the last bits depend on the order of the rows. */
final class FloatingSum extends Accumulator {
    private double[] totals = new double[0];

    @Override
    void grow(int newCapacity) {
        totals = Arrays.copyOf(totals, newCapacity);
    }

    @Override
    void merge(int[] groups, Column values) {
        long[] bits = ((LongColumn) values).values();
        double[] sums = totals;
        for (int row = 0; row < groups.length; row++) {
            sums[groups[row]] += Double.longBitsToDouble(bits[row]);
        }
    }

    @Override
    Column read(int from, int to) {
        long[] bits = new long[to - from];
        for (int i = 0; i < bits.length; i++) {
            bits[i] = Double.doubleToRawLongBits(totals[from + i]);
        }
        return new LongColumn(bits.length, bits, null);
    }

    @Override
    long stateBytes() {
        return 8L * totals.length;
    }
}
