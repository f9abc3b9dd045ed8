package io.millrace.formats.text;

import io.millrace.columnar.batch.Bytes;

/** Searches bytes eight at a time. */
public final class Words {
    private static final long ONES = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;
    private static final long LINE_FEEDS = '\n' * ONES;
    private static final long RETURNS = '\r' * ONES;

    private Words() {}

    /** The pattern with which to search for a byte. */
    public static long repeat(int value) {
        return (value & 0xFFL) * ONES;
    }

    /** The first place from {@code at} on of a line end or the pattern's byte. Seven more bytes must follow it. */
    public static int findOrLineEnd(byte[] bytes, int at, long pattern) {
        for (int word = at; ; word += Long.BYTES) {
            long value = Bytes.getLong(bytes, word);
            long found = (zeros(value ^ pattern) | zeros(value ^ LINE_FEEDS) | zeros(value ^ RETURNS)) & HIGH_BITS;
            if (found != 0) {
                return word + (Long.numberOfTrailingZeros(found) >>> 3);
            }
        }
    }

    public static int findLineEnd(byte[] bytes, int at) {
        return findOrLineEnd(bytes, at, LINE_FEEDS);
    }

    /** The first place of the pattern's byte, or {@code to}. Seven more bytes must follow the range. */
    public static int find(byte[] bytes, int from, int to, long pattern) {
        for (int word = from; word < to; word += Long.BYTES) {
            long found = zeros(Bytes.getLong(bytes, word) ^ pattern) & HIGH_BITS;
            if (found != 0) {
                return Math.min(to, word + (Long.numberOfTrailingZeros(found) >>> 3));
            }
        }
        return to;
    }

    /** Sets the high bit of the lowest zero byte, and of none below it. */
    private static long zeros(long value) {
        return (value - ONES) & ~value;
    }
}
