package io.millrace.formats.parquet.read;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.io.Closeable;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;

/** Reads at given offsets of a file. */
final class OpenFile implements Closeable {
    private final FileVersion version;
    private final FSDataInputStream stream;

    private OpenFile(FileVersion version, FSDataInputStream stream) {
        this.version = version;
        this.stream = stream;
    }

    /** Opens a file that was listed a moment ago. */
    static OpenFile open(Configuration conf, FileVersion version) throws IOException {
        FileSystem fileSystem = version.path().getFileSystem(conf);
        // The checksumming wrapper would open the file and its .crc again for every read. Pages carry their own CRCs.
        FileSystem direct = fileSystem instanceof LocalFileSystem local ? local.getRaw() : fileSystem;
        return new OpenFile(version, direct.open(version.path()));
    }

    /** Opens a file whose footer was read earlier, unless it has changed since. */
    static OpenFile reopen(Configuration conf, FileVersion version) throws IOException {
        FileVersion now = FileVersion.of(version.path().getFileSystem(conf).getFileStatus(version.path()));
        if (now.length() != version.length() || now.modifiedSeconds() != version.modifiedSeconds()) {
            throw new MillraceException(
                    ErrorCode.IO_ERROR,
                    version.path() + " changed after the job was planned. Run again once nothing is writing to it.");
        }
        return open(conf, version);
    }

    FileVersion version() {
        return version;
    }

    void read(long offset, byte[] target, int at, int length) throws IOException {
        stream.readFully(offset, target, at, length);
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
        stream.close();
    }
}
