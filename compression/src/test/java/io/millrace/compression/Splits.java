package io.millrace.compression;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.Seekable;
import org.apache.hadoop.io.compress.SplitCompressionInputStream;
import org.apache.hadoop.io.compress.SplittableCompressionCodec.READ_MODE;

/** Reads the bytes that the splits of a file in memory own. */
final class Splits {
    private Splits() {}

    static byte[] owned(Format format, byte[] stored, long start, long end) throws IOException {
        ByteArrayOutputStream owned = new ByteArrayOutputStream();
        byte[] buffer = new byte[4096];
        try (SplitCompressionInputStream in =
                format.codec().createInputStream(new MemoryFile(stored), null, start, end, READ_MODE.BYBLOCK)) {
            for (int count = in.read(buffer); count >= 0 && in.getPos() <= end; count = in.read(buffer)) {
                assertThat(count).isPositive();
                owned.write(buffer, 0, count);
            }
        }
        return owned.toByteArray();
    }

    static byte[] cutAt(Format format, byte[] stored, int offset) throws IOException {
        return Bytes.concat(owned(format, stored, 0, offset), owned(format, stored, offset, stored.length));
    }

    static List<byte[]> each(Format format, byte[] stored, int splitBytes) throws IOException {
        List<byte[]> parts = new ArrayList<>();
        for (int start = 0; start < stored.length; start += splitBytes) {
            parts.add(owned(format, stored, start, Math.min(stored.length, start + splitBytes)));
        }
        return parts;
    }

    static byte[] joined(Format format, byte[] stored, int splitBytes) throws IOException {
        return Bytes.concat(each(format, stored, splitBytes).toArray(byte[][]::new));
    }

    /** Like HDFS, it refuses to seek past its end. */
    static final class MemoryFile extends ByteArrayInputStream implements Seekable {
        long bytesRead;

        MemoryFile(byte[] bytes) {
            super(bytes);
        }

        @Override
        public synchronized int read(byte[] array, int offset, int length) {
            int read = super.read(array, offset, length);
            bytesRead += Math.max(read, 0);
            return read;
        }

        @Override
        public void seek(long position) throws EOFException {
            if (position > count) {
                throw new EOFException("Cannot seek after EOF");
            }
            pos = (int) position;
        }

        @Override
        public long getPos() {
            return pos;
        }

        @Override
        public boolean seekToNewSource(long position) {
            return false;
        }
    }
}
