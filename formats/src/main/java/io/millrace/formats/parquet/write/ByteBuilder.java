package io.millrace.formats.parquet.write;

import io.millrace.columnar.batch.Columns;
import java.io.OutputStream;
import java.util.Arrays;

/** A growing array that encoders write into directly. Its first bytes may be set aside for a prefix. */
final class ByteBuilder extends OutputStream {
    /** Lets loops read and write whole words at the end. */
    private static final int SLACK = 16;

    private final int start;
    private byte[] bytes;
    private int end;

    ByteBuilder(int prefixBytes) {
        start = prefixBytes;
        end = prefixBytes;
        bytes = new byte[prefixBytes + SLACK];
    }

    /** Makes room after {@link #end()} and returns the array. */
    byte[] reserve(long count) {
        long needed = end + count + SLACK;
        if (needed > bytes.length) {
            bytes = Arrays.copyOf(
                    bytes, Columns.checkLength(Math.max(needed, Math.min(bytes.length * 3L / 2, 1 << 30))));
        }
        return bytes;
    }

    byte[] bytes() {
        return bytes;
    }

    int start() {
        return start;
    }

    int end() {
        return end;
    }

    void endAt(int newEnd) {
        end = newEnd;
    }

    int size() {
        return end - start;
    }

    void clear() {
        end = start;
    }

    /** Also gives back the room that an outsized value took. */
    void clear(int maxKeptBytes) {
        end = start;
        if (bytes.length - start > maxKeptBytes) {
            bytes = new byte[start + SLACK];
        }
    }

    byte[] toArray() {
        return Arrays.copyOfRange(bytes, start, end);
    }

    @Override
    public void write(int value) {
        reserve(1)[end++] = (byte) value;
    }

    @Override
    public void write(byte[] source, int from, int length) {
        System.arraycopy(source, from, reserve(length), end, length);
        end += length;
    }
}
