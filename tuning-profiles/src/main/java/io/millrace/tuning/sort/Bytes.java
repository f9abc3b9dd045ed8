package io.millrace.tuning.sort;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.hadoop.io.WritableUtils;

/** Numbers in byte arrays, as Hadoop writes them, and short byte strings a word at a time. */
final class Bytes {
    /** {@link #equal} and {@link #hash} read this far past a string's start, so arrays leave that much spare. */
    static final int SLACK = 16;

    static final int MAX_VINT_BYTES = 5;

    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    private static final int SMALLEST_ONE_BYTE_VINT = -112;

    /** By a string's length: which bits of its first and second words belong to it. */
    private static final long[] FIRST_WORD = new long[SLACK + 1];

    private static final long[] SECOND_WORD = new long[SLACK + 1];

    static {
        for (int length = 1; length <= SLACK; length++) {
            FIRST_WORD[length] = length >= Long.BYTES ? -1 : ~(-1L >>> (length * Byte.SIZE));
            SECOND_WORD[length] = length > Long.BYTES ? FIRST_WORD[length - Long.BYTES] : 0;
        }
    }

    private Bytes() {}

    static int getInt(byte[] bytes, int at) {
        return (int) INT.get(bytes, at);
    }

    static void putInt(byte[] bytes, int at, int value) {
        INT.set(bytes, at, value);
    }

    static long getLong(byte[] bytes, int at) {
        return (long) LONG.get(bytes, at);
    }

    static void putLong(byte[] bytes, int at, long value) {
        LONG.set(bytes, at, value);
    }

    /** A string's first eight bytes, padded with zeros. Needs no slack. */
    static long firstWord(byte[] bytes, int start, int length) {
        if (start <= bytes.length - Long.BYTES) {
            return getLong(bytes, start) & FIRST_WORD[Math.min(length, Long.BYTES)];
        }
        long word = 0;
        for (int i = 0; i < Long.BYTES; i++) {
            word = word << Byte.SIZE | (i < length ? bytes[start + i] & 0xFF : 0);
        }
        return word;
    }

    static int vintSize(byte[] bytes, int at) {
        byte first = bytes[at];
        return first >= SMALLEST_ONE_BYTE_VINT ? 1 : WritableUtils.decodeVIntSize(first);
    }

    static int getVInt(byte[] bytes, int at) {
        byte first = bytes[at];
        return first >= SMALLEST_ONE_BYTE_VINT ? first : (int) getVLong(bytes, at);
    }

    static long getVLong(byte[] bytes, int at) {
        byte first = bytes[at];
        if (first >= SMALLEST_ONE_BYTE_VINT) {
            return first;
        }
        long value = 0;
        for (int i = 1, size = WritableUtils.decodeVIntSize(first); i < size; i++) {
            value = value << Byte.SIZE | (bytes[at + i] & 0xFF);
        }
        return WritableUtils.isNegativeVInt(first) ? ~value : value;
    }

    /** Writes a number that is not negative, and returns the position after it. */
    static int putVInt(byte[] bytes, int at, int value) {
        if (value <= Byte.MAX_VALUE) {
            bytes[at] = (byte) value;
            return at + 1;
        }
        int size = Integer.BYTES - Integer.numberOfLeadingZeros(value) / Byte.SIZE;
        bytes[at] = (byte) (SMALLEST_ONE_BYTE_VINT - size);
        for (int i = 1; i <= size; i++) {
            bytes[at + i] = (byte) (value >>> ((size - i) * Byte.SIZE));
        }
        return at + size + 1;
    }

    static void putVLong(byte[] bytes, int at, long value) {
        int size = WritableUtils.getVIntSize(value) - 1;
        if (size == 0) {
            bytes[at] = (byte) value;
            return;
        }
        bytes[at] = (byte) (SMALLEST_ONE_BYTE_VINT - size - (value < 0 ? Long.BYTES : 0));
        long magnitude = value < 0 ? ~value : value;
        for (int i = 1; i <= size; i++) {
            bytes[at + i] = (byte) (magnitude >>> ((size - i) * Byte.SIZE));
        }
    }

    /** Does not branch on the length of a short string, which the processor could not predict. */
    static boolean equal(byte[] a, int aStart, byte[] b, int bStart, int length) {
        if (length > SLACK) {
            return Arrays.equals(a, aStart, aStart + length, b, bStart, bStart + length);
        }
        long first = getLong(a, aStart) ^ getLong(b, bStart);
        long second = getLong(a, aStart + Long.BYTES) ^ getLong(b, bStart + Long.BYTES);
        return ((first & FIRST_WORD[length]) | (second & SECOND_WORD[length])) == 0;
    }

    static int hash(byte[] bytes, int start, int length) {
        long hash = length;
        int at = start;
        int left = length;
        for (; left > SLACK; left -= Long.BYTES, at += Long.BYTES) {
            hash = mix(hash, getLong(bytes, at));
        }
        hash = mix(hash, getLong(bytes, at) & FIRST_WORD[left]);
        hash = mix(hash, getLong(bytes, at + Long.BYTES) & SECOND_WORD[left]);
        return (int) (hash >>> Integer.SIZE);
    }

    /** Folds before it multiplies, because a string's first bytes are a word's highest. */
    private static long mix(long hash, long word) {
        long sum = hash + word;
        return (sum ^ (sum >>> Integer.SIZE)) * 0x9E3779B97F4A7C15L;
    }
}
