package io.millrace.columnar.batch;

/** Searches bytes eight at a time. */
public final class Words {
    /** The lowest bit of each byte. */
    public static final long ONES = 0x0101010101010101L;

    public static final long HIGH_BITS = 0x8080808080808080L;
    private static final long LINE_FEEDS = '\n' * ONES;
    private static final long RETURNS = '\r' * ONES;

    private Words() {}

    /** The pattern with which to search for a byte. */
    public static long repeat(int value) {
        return (value & 0xFFL) * ONES;
    }

    /** Has the high bit of the first byte that is the pattern's, none before it, and perhaps false ones after it. */
    public static long matches(long word, long pattern) {
        return zeros(word ^ pattern) & HIGH_BITS;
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
            long found = matches(Bytes.getLong(bytes, word), pattern);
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
