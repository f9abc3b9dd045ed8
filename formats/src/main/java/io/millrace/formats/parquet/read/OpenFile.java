package io.millrace.formats.parquet.read;

import io.millrace.formats.FileVersion;
import io.millrace.formats.MalformedException;
import java.io.Closeable;
import java.io.IOException;

/** Reads at given offsets of a file. */
final class OpenFile implements Closeable {
    interface Source {
        void readFully(long offset, byte[] target, int at, int length) throws IOException;
    }

    private final FileVersion version;
    private final Source source;
    private final Closeable handle;

    private byte[] fetched = new byte[0];
    private long fetchedStart;

    OpenFile(FileVersion version, Source source, Closeable handle) {
        this.version = version;
        this.source = source;
        this.handle = handle;
    }

    /** Fetches a short stretch at once, so that the many small reads within it need not each ask storage. */
    void prefetch(long from, long to) throws IOException {
        fetched = new byte[(int) (to - from)];
        fetchedStart = from;
        source.readFully(from, fetched, 0, fetched.length);
    }

    FileVersion version() {
        return version;
    }

    void read(long offset, byte[] target, int at, int length) throws IOException {
        if (offset >= fetchedStart && offset + length <= fetchedStart + fetched.length) {
            System.arraycopy(fetched, (int) (offset - fetchedStart), target, at, length);
        } else {
            source.readFully(offset, target, at, length);
        }
    }

    Slice read(long offset, int length) throws IOException {
        MalformedException.check(
                offset >= 0 && length >= 0 && offset <= version.length() - length, "it lies outside the file");
        Slice slice = Slice.allocate(length);
        read(offset, slice.bytes(), 0, length);
        return slice;
    }

    @Override
    public void close() throws IOException {
        handle.close();
    }
}
