package io.millrace.formats.parquet.write;

import io.millrace.columnar.batch.Bytes;

/** Parquet's mix of run-length encoding and bit-packing, for levels and dictionary ids. */
final class HybridEncoder {
    private static final int GROUP = 8;

    private HybridEncoder() {}

    /** At worst every group of eight values has a header of its own. */
    static int maxBytes(int count, int width) {
        return (count / GROUP + 2) * (width + 1) + 8;
    }

    static void encode(int[] values, int count, int width, ByteBuilder target) {
        byte[] out = target.reserve(maxBytes(count, width));
        int at = target.end();
        int from = 0;
        while (from < count) {
            int runStart = nextRun(values, from, count);
            if (runStart > from) {
                at = pack(values, from, runStart, width, out, at);
            }
            from = runStart;
            if (runStart < count) {
                int value = values[runStart];
                from += GROUP;
                while (from < count && values[from] == value) {
                    from++;
                }
                at = putRun(value, from - runStart, width, out, at);
            }
        }
        target.endAt(at);
    }

    static void encodeRun(int value, int count, int width, ByteBuilder target) {
        target.endAt(putRun(value, count, width, target.reserve(9), target.end()));
    }

    /** The first whole group of equal values, or {@code count}. Packed values come only in whole groups. */
    private static int nextRun(int[] values, int from, int count) {
        for (int i = from; i <= count - GROUP; i += GROUP) {
            int first = values[i];
            int difference = (first ^ values[i + 1])
                    | (first ^ values[i + 2])
                    | (first ^ values[i + 3])
                    | (first ^ values[i + 4])
                    | (first ^ values[i + 5])
                    | (first ^ values[i + 6])
                    | (first ^ values[i + 7]);
            if (difference == 0) {
                return i;
            }
        }
        return count;
    }

    private static int putRun(int value, int length, int width, byte[] out, int start) {
        int at = putVarint(length << 1, out, start);
        Bytes.putInt(out, at, value);
        return at + (width + 7) / 8;
    }

    private static int pack(int[] values, int from, int to, int width, byte[] out, int start) {
        int groups = (to - from + GROUP - 1) / GROUP;
        int at = putVarint((groups << 1) | 1, out, start);
        int end = at + groups * width;
        long pending = 0;
        int bits = 0;
        for (int i = from; i < to; i++) {
            pending |= (long) values[i] << bits;
            bits += width;
            if (bits >= 32) {
                Bytes.putInt(out, at, (int) pending);
                at += 4;
                pending >>>= 32;
                bits -= 32;
            }
        }
        for (; at < end; at++, pending >>>= 8) {
            out[at] = (byte) pending;
        }
        return end;
    }

    private static int putVarint(int value, byte[] out, int start) {
        int at = start;
        int rest = value;
        for (; rest >= 0x80; rest >>>= 7) {
            out[at++] = (byte) (rest | 0x80);
        }
        out[at] = (byte) rest;
        return at + 1;
    }
}
