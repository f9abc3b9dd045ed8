package io.millrace.columnar.hash;

/**
 * Rules out values that an index does not hold, before any slot is read: by their range and, where that is narrow enough,
 * by a bit for each number in it. The bits stay in the cache where the slots do not, and most rows of a selective join miss.
 */
final class Presence {
    /** A bitmap may take a word for each value, or this many words if that is no more than 64 for each. */
    private static final long SMALL_BITMAP_WORDS = 1 << 19;

    private final long min;
    private final long span;
    private final long[] bits;

    /** The values lie from {@code min} to {@code max}. Any other among the first {@code size} is ignored. */
    Presence(long[] values, int size, long min, long max) {
        this.min = min;
        this.span = max - min;
        long words = (span >>> 6) + 1;
        bits = new long[words <= Math.max(size, Math.min(SMALL_BITMAP_WORDS, 64L * size)) ? (int) words : 0];
        for (int id = 0; bits.length > 0 && id < size; id++) {
            long offset = values[id] - min;
            if (isInRange(offset)) {
                bits[(int) (offset >>> 6)] |= 1L << offset;
            }
        }
    }

    /** Puts the rows whose value may be there into {@code rows}, and returns how many they are. */
    int candidates(long[] batch, int count, int[] rows) {
        long[] words = bits;
        int found = 0;
        if (words.length == 0) {
            for (int row = 0; row < count; row++) {
                rows[found] = row;
                found += isInRange(batch[row] - min) ? 1 : 0;
            }
            return found;
        }
        for (int row = 0; row < count; row++) {
            long offset = batch[row] - min;
            long word = offset >>> 6;
            rows[found] = row;
            found += word < words.length ? (int) (words[(int) word] >>> offset) & 1 : 0;
        }
        return found;
    }

    private boolean isInRange(long offset) {
        return offset + Long.MIN_VALUE <= span + Long.MIN_VALUE;
    }
}
