package io.millrace.columnar.expr;

import io.millrace.columnar.batch.Bytes;
import io.millrace.columnar.batch.Words;
import java.util.Arrays;

/** Walks and searches ranges of UTF-8 bytes. No malformed sequence leads outside the range. */
final class Utf8 {

    private Utf8() {}

    /** The position {@code count} characters after {@code from}, or {@code to} if there are fewer. */
    static int skip(byte[] bytes, int from, int to, long count) {
        if (count <= 0) {
            return from;
        }
        // The first byte starts a character, whatever it is.
        int at = from + 1;
        long starts = count;
        for (; starts > Long.BYTES && at <= to - Long.BYTES; at += Long.BYTES) {
            starts -= startsIn(Bytes.getLong(bytes, at));
        }
        for (; at < to; at++) {
            if (!isContinuation(bytes[at]) && --starts == 0) {
                return at;
            }
        }
        return to;
    }

    static int count(byte[] bytes, int from, int to) {
        int count = from < to ? 1 : 0;
        int at = from + 1;
        for (; at <= to - Long.BYTES; at += Long.BYTES) {
            count += startsIn(Bytes.getLong(bytes, at));
        }
        for (; at < to; at++) {
            count += isContinuation(bytes[at]) ? 0 : 1;
        }
        return count;
    }

    /** How many of eight bytes do not begin with the bits 10. */
    private static int startsIn(long word) {
        return Long.bitCount((~word | word << 1) & Words.HIGH_BITS);
    }

    static int next(byte[] bytes, int from, int to) {
        int at = from + 1;
        while (at < to && isContinuation(bytes[at])) {
            at++;
        }
        return at;
    }

    static int previous(byte[] bytes, int from, int to) {
        int at = to - 1;
        while (at > from && isContinuation(bytes[at])) {
            at--;
        }
        return at;
    }

    private static boolean isContinuation(byte value) {
        return value < (byte) 0xC0;
    }

    /** Where a needle first stands in a range, or -1. Tests eight places at once by the needle's outer bytes. */
    static int indexOf(byte[] bytes, int from, int to, byte[] needle, int needleFrom, int needleTo) {
        int length = needleTo - needleFrom;
        if (length == 0) {
            return from;
        }
        int last = to - length;
        long firstBytes = Words.repeat(needle[needleFrom]);
        long lastBytes = Words.repeat(needle[needleTo - 1]);
        int at = from;
        for (; at <= last && at + length + 7 <= bytes.length; at += 8) {
            long differences =
                    (Bytes.getLong(bytes, at) ^ firstBytes) | (Bytes.getLong(bytes, at + length - 1) ^ lastBytes);
            for (long zeros = Words.matches(differences, 0); zeros != 0; zeros &= zeros - 1) {
                int place = at + (Long.numberOfTrailingZeros(zeros) >>> 3);
                if (place <= last && Arrays.equals(bytes, place, place + length, needle, needleFrom, needleTo)) {
                    return place;
                }
            }
        }
        for (; at <= last; at++) {
            if (Arrays.equals(bytes, at, at + length, needle, needleFrom, needleTo)) {
                return at;
            }
        }
        return -1;
    }
}
