package io.millrace.columnar.batch;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Unaligned little-endian access to byte arrays. */
public final class Bytes {
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private Bytes() {}

    public static long getLong(byte[] bytes, int at) {
        return (long) LONG.get(bytes, at);
    }

    public static void putLong(byte[] bytes, int at, long value) {
        LONG.set(bytes, at, value);
    }

    /** Up to eight bytes as one word, padded with zeros. */
    public static long shortWord(byte[] bytes, int at, int length) {
        if (length > 0 && at <= bytes.length - Long.BYTES) {
            return Bytes.getLong(bytes, at) & -1L >>> (Long.SIZE - Byte.SIZE * length);
        }
        long word = 0;
        for (int i = length - 1; i >= 0; i--) {
            word = word << Byte.SIZE | (bytes[at + i] & 0xFF);
        }
        return word;
    }

    public static int getInt(byte[] bytes, int at) {
        return (int) INT.get(bytes, at);
    }

    public static void putInt(byte[] bytes, int at, int value) {
        INT.set(bytes, at, value);
    }

    /**
     * Copies a value to the end of what {@code target} holds so far. Short values move as two words, which is faster
     * than a call but may overwrite up to 16 bytes from {@code targetAt}.
     */
    public static void append(byte[] source, int sourceAt, byte[] target, int targetAt, int length) {
        if (length <= 16 && sourceAt <= source.length - 16 && targetAt <= target.length - 16) {
            putLong(target, targetAt, getLong(source, sourceAt));
            putLong(target, targetAt + 8, getLong(source, sourceAt + 8));
        } else {
            System.arraycopy(source, sourceAt, target, targetAt, length);
        }
    }
}
