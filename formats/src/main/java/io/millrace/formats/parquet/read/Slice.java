package io.millrace.formats.parquet.read;

import io.millrace.columnar.batch.Bytes;
import io.millrace.columnar.batch.Columns;
import io.millrace.formats.MalformedException;
import java.io.ByteArrayInputStream;
import java.util.Arrays;

/** Part of an array that goes on for at least {@link #PADDING} more bytes, so that whole words can be loaded. */
record Slice(byte[] bytes, int from, int to) {
    static final int PADDING = 16;

    static Slice allocate(long length) {
        return new Slice(new byte[Columns.checkLength(length + PADDING)], 0, (int) length);
    }

    static Slice copyOf(byte[] bytes) {
        return new Slice(Arrays.copyOf(bytes, bytes.length + PADDING), 0, bytes.length);
    }

    int length() {
        return to - from;
    }

    Slice first(long count) {
        checkHolds(count);
        return new Slice(bytes, from, from + (int) count);
    }

    Slice after(long count) {
        checkHolds(count);
        return new Slice(bytes, from + (int) count, to);
    }

    /** The bytes that a leading four-byte length announces. */
    Slice lengthPrefixed() {
        return after(4).first(Bytes.getInt(bytes, from));
    }

    ByteArrayInputStream stream() {
        return new ByteArrayInputStream(bytes, from, length());
    }

    private void checkHolds(long count) {
        MalformedException.check(count >= 0 && count <= length(), "a length points outside its page");
    }
}
