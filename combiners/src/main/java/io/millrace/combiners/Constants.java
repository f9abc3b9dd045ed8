package io.millrace.combiners;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.LongColumn;
import java.util.Arrays;

/** Columns of zeros and of ones. They share their arrays, so that an accumulator can recognise one and skip its loop. */
final class Constants {
    private static final long[] ZEROS = new long[2 * Batch.TARGET_ROWS];
    private static final long[] ONES = filledWithOnes(ZEROS.length);

    private Constants() {}

    static LongColumn zeros(int size) {
        return new LongColumn(size, size <= ZEROS.length ? ZEROS : new long[size], null);
    }

    static LongColumn ones(int size) {
        return new LongColumn(size, size <= ONES.length ? ONES : filledWithOnes(size), null);
    }

    /** False proves nothing. */
    static boolean isZeros(Column column) {
        return column instanceof LongColumn longs && longs.values() == ZEROS;
    }

    /** False proves nothing. */
    static boolean isOnes(Column column) {
        return column instanceof LongColumn longs && longs.values() == ONES;
    }

    private static long[] filledWithOnes(int size) {
        long[] ones = new long[size];
        Arrays.fill(ones, 1);
        return ones;
    }
}
