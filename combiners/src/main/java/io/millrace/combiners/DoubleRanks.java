package io.millrace.combiners;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.LongColumn;

/** Doubles as longs that have the same order, with NaN above everything else. */
final class DoubleRanks {
    private DoubleRanks() {}

    static long of(long bits) {
        return flipNegative(Double.doubleToLongBits(Double.longBitsToDouble(bits)));
    }

    /** The ranks of a column of doubles, under the same nulls. */
    static LongColumn of(Column doubles) {
        long[] bits = ((LongColumn) doubles).values();
        long[] ranks = new long[doubles.size()];
        for (int row = 0; row < ranks.length; row++) {
            ranks[row] = of(bits[row]);
        }
        return new LongColumn(ranks.length, ranks, doubles.nulls());
    }

    static long bits(long rank) {
        return flipNegative(rank);
    }

    private static long flipNegative(long word) {
        return word ^ (word >> 63 & Long.MAX_VALUE);
    }
}
