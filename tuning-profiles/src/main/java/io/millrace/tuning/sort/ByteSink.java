package io.millrace.tuning.sort;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.invoke.VarHandle;
import java.util.Arrays;

/** A growing array that takes no locks, and always has {@link Bytes#SLACK} to spare. */
final class ByteSink extends OutputStream {
    private static final int USUAL_BYTES = 40 << 10;
    private static final int MOST_BYTES = Integer.MAX_VALUE - 1024;

    private byte[] bytes = new byte[USUAL_BYTES];
    private int size;

    byte[] bytes() {
        return bytes;
    }

    int size() {
        return size;
    }

    void truncate(int newSize) {
        size = newSize;
    }

    /** Also gives back the memory that a very large record took. */
    void clear() {
        size = 0;
        if (bytes.length > 16 * USUAL_BYTES) {
            bytes = new byte[USUAL_BYTES];
        }
    }

    @Override
    public void write(int value) throws IOException {
        reserve(1);
        bytes[size++] = (byte) value;
    }

    @Override
    public void write(byte[] source, int start, int length) throws IOException {
        reserve(length);
        System.arraycopy(source, start, bytes, size, length);
        size += length;
    }

    void writeInt(int value) throws IOException {
        reserve(Integer.BYTES);
        Bytes.putInt(bytes, size, value);
        size += Integer.BYTES;
    }

    void writeLong(long value) throws IOException {
        reserve(Long.BYTES);
        Bytes.putLong(bytes, size, value);
        size += Long.BYTES;
    }

    void writeVInt(int value) throws IOException {
        reserve(Bytes.MAX_VINT_BYTES);
        size = Bytes.putVInt(bytes, size, value);
    }

    private void reserve(int length) throws IOException {
        if (length > bytes.length - Bytes.SLACK - size) {
            grow((long) size + length + Bytes.SLACK);
        }
    }

    private void grow(long needed) throws IOException {
        if (needed > MOST_BYTES) {
            throw new IOException("A map output record must be smaller than 2 GB");
        }
        byte[] larger = Arrays.copyOf(bytes, (int) Math.min(MOST_BYTES, needed + needed / 4));
        // Another thread may be reading a batch's finished records, and must find them in either array.
        VarHandle.releaseFence();
        bytes = larger;
    }
}
