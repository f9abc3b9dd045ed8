package io.millrace.combiners;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.type.DataType;
import java.util.Arrays;

/** The least or greatest value of a type that fits a long. NaN is greater than every other double. */
final class LongExtreme extends Accumulator {
    private final long flip;
    private final boolean floating;
    private long[] leastRanks = new long[0];

    LongExtreme(Extreme extreme, DataType type) {
        this.flip = extreme.flip();
        this.floating = type.isFloating();
    }

    @Override
    void grow(int newCapacity) {
        int old = leastRanks.length;
        leastRanks = Arrays.copyOf(leastRanks, newCapacity);
        Arrays.fill(leastRanks, old, newCapacity, Long.MAX_VALUE);
    }

    @Override
    void merge(int[] groups, Column column) {
        long[] values = ((LongColumn) column).values();
        long[] least = leastRanks;
        for (int row = 0; row < groups.length; row++) {
            long value = values[row];
            long rank = (floating ? ordered(Double.doubleToLongBits(Double.longBitsToDouble(value))) : value) ^ flip;
            least[groups[row]] = Math.min(least[groups[row]], rank);
        }
    }

    @Override
    Column read(int from, int to) {
        long[] values = new long[to - from];
        for (int i = 0; i < values.length; i++) {
            long value = leastRanks[from + i] ^ flip;
            values[i] = floating ? ordered(value) : value;
        }
        return new LongColumn(values.length, values, null);
    }

    /** Makes the bits of doubles order as longs do. It is its own inverse. */
    private static long ordered(long bits) {
        return bits ^ (bits >> 63 & Long.MAX_VALUE);
    }

    @Override
    long stateBytes() {
        return 8L * leastRanks.length;
    }
}
