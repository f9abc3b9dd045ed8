package io.millrace.formats.parquet.write;

import io.millrace.columnar.batch.Bytes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The least and greatest of a page's strings, as far as bounds can show them. */
final class BytesBounds {
    /** One byte more than bounds keep tells whether they were cut. */
    private static final int KEPT_BYTES = Bounds.MAX_BYTES + 1;

    private final Kept min = new Kept();
    private final Kept max = new Kept();
    private boolean empty = true;

    void widen(byte[] bytes, int at, int length) {
        int kept = Math.min(length, KEPT_BYTES);
        if (empty) {
            min.set(bytes, at, kept);
            max.set(bytes, at, kept);
            empty = false;
        } else if (min.compareTo(bytes, at, kept) > 0) {
            min.set(bytes, at, kept);
        } else if (max.compareTo(bytes, at, kept) < 0) {
            max.set(bytes, at, kept);
        }
    }

    @Nullable
    Bounds take(boolean text) {
        empty = true;
        return Bounds.shortened(Arrays.copyOf(min.bytes, min.length), Arrays.copyOf(max.bytes, max.length), text);
    }

    private static final class Kept {
        private final byte[] bytes = new byte[KEPT_BYTES + Long.BYTES];
        private int length;

        void set(byte[] source, int at, int count) {
            Bytes.append(source, at, bytes, 0, count);
            length = count;
        }

        /** A word at a time: for short strings, several times faster than the library's call. */
        int compareTo(byte[] other, int at, int otherLength) {
            int common = Math.min(length, otherLength);
            if (at + common > other.length - Long.BYTES) {
                return Arrays.compareUnsigned(bytes, 0, length, other, at, at + otherLength);
            }
            for (int i = 0; i < common; i += Long.BYTES) {
                long mine = Bytes.getLong(bytes, i);
                long theirs = Bytes.getLong(other, at + i);
                if (mine != theirs) {
                    int shift = Long.numberOfTrailingZeros(mine ^ theirs) & ~7;
                    return i + (shift >>> 3) >= common
                            ? length - otherLength
                            : (int) ((mine >>> shift) & 0xFF) - (int) ((theirs >>> shift) & 0xFF);
                }
            }
            return length - otherLength;
        }
    }
}
