package io.millrace.formats.parquet.write;

import java.util.Arrays;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** A lower and an upper bound of some values, as Parquet's statistics store them. An exact bound is one of the values. */
record Bounds(byte[] min, boolean minExact, byte[] max, boolean maxExact) {
    /** Longer strings are cut, as parquet-java cuts them in page indexes. */
    static final int MAX_BYTES = 64;

    static Bounds exact(byte[] min, byte[] max) {
        return new Bounds(min, true, max, true);
    }

    /**
     * Short bounds of byte strings, valid UTF-8 if {@code text} and the values are. Null if no short upper bound exists.
     * It is enough to pass the values' first {@code MAX_BYTES + 1} bytes.
     */
    static @Nullable Bounds shortened(byte[] min, byte[] max, boolean text) {
        byte[] upper = max.length <= MAX_BYTES ? max : shortAbove(max, text);
        if (upper == null) {
            return null;
        }
        int length = Math.min(min.length, MAX_BYTES);
        while (text && length > 0 && length < min.length && isContinuation(min[length])) {
            length--;
        }
        return new Bounds(Arrays.copyOf(min, length), length == min.length, upper, max.length <= MAX_BYTES);
    }

    private static byte @Nullable [] shortAbove(byte[] value, boolean text) {
        for (int last = MAX_BYTES - 1; last >= 0; last--) {
            int unit = value[last] & 0xFF;
            // Raising the last byte of a character within its range gives another character.
            boolean canRaise = text ? !isContinuation(value[last + 1]) && unit != 0x7F && unit < 0xBF : unit < 0xFF;
            if (canRaise) {
                byte[] above = Arrays.copyOf(value, last + 1);
                above[last]++;
                return above;
            }
        }
        return null;
    }

    private static boolean isContinuation(byte unit) {
        return (unit & 0xC0) == 0x80;
    }

    Bounds union(Bounds other, Comparator<byte[]> order) {
        Bounds lower = order.compare(other.min, min) < 0 ? other : this;
        Bounds upper = order.compare(other.max, max) > 0 ? other : this;
        return new Bounds(lower.min, lower.minExact, upper.max, upper.maxExact);
    }
}
