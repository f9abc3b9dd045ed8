package io.millrace.formats.arrow;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import io.millrace.columnar.batch.Bytes;
import io.millrace.columnar.batch.Columns;
import io.millrace.compression.SplittableLz4Codec;
import io.millrace.formats.FileCodec;
import io.millrace.formats.MalformedException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reads one buffer of a record batch from front to back, a stretch at a time, so that a batch of any size takes little
 * memory.
 */
final class BufferWindow implements Closeable {
    private static final int READ_AHEAD_BYTES = 1 << 16;

    /** In place of a compressed buffer's length, this says that it was stored as it is. */
    private static final long NOT_COMPRESSED = -1;

    private final FileCodec codec;
    private final Stored stored;
    private @Nullable InputStream plain;
    private long length;
    private byte[] window = {};
    private long windowFrom;
    private int windowLength;

    BufferWindow(MessageFile file, long offset, long storedLength, FileCodec codec) {
        this.codec = codec;
        stored = new Stored(file, offset, offset + storedLength);
        length = storedLength;
    }

    /** Valid until the next call, whose {@code from} must not be less. */
    ByteBuffer slice(long from, long count) throws IOException {
        InputStream in = open();
        MalformedException.check(count >= 0 && from >= 0 && from <= length - count, "a value lies outside its buffer");
        MalformedException.check(from >= windowFrom, "its offsets run backwards");
        if (from + count > windowFrom + windowLength) {
            int wanted = Columns.checkLength(Math.min(length - from, Math.max(count, READ_AHEAD_BYTES)));
            try {
                advance(in, from, wanted);
            } catch (IOException e) {
                throw classify(e);
            }
        }
        return ByteBuffer.wrap(window, (int) (from - windowFrom), (int) count)
                .slice()
                .order(ByteOrder.LITTLE_ENDIAN);
    }

    ByteBuffer whole() throws IOException {
        open();
        return slice(0, length);
    }

    private void advance(InputStream in, long from, int wanted) throws IOException {
        long gap = from - (windowFrom + windowLength);
        int kept = (int) Math.max(0, -gap);
        System.arraycopy(window, windowLength - kept, window, 0, kept);
        in.skipNBytes(gap);
        windowFrom = from;
        windowLength = kept;
        while (windowLength < wanted) {
            // Growing as bytes arrive keeps a false length from taking the heap.
            if (windowLength == window.length) {
                window = Arrays.copyOf(window, (int) Math.min(wanted, Math.max(2L * window.length, 1 << 20)));
            }
            int count = in.read(window, windowLength, Math.min(wanted, window.length) - windowLength);
            MalformedException.check(count >= 0, "a buffer is shorter than it says");
            windowLength += count;
        }
    }

    private InputStream open() throws IOException {
        if (plain == null) {
            plain = codec == FileCodec.NONE || length == 0 ? stored : expanded();
        }
        return plain;
    }

    private InputStream expanded() throws IOException {
        long declared = Bytes.getLong(stored.readNBytes(Long.BYTES), 0);
        if (declared == NOT_COMPRESSED) {
            length -= Long.BYTES;
            return stored;
        }
        length = declared;
        // Arrow's C++ writer links the blocks of an LZ4 frame, which lz4-java's own stream refuses.
        return codec == FileCodec.ZSTD
                ? new ZstdInputStreamNoFinalizer(stored)
                : new SplittableLz4Codec().createInputStream(stored);
    }

    /** The codecs report bad bytes just as storage reports its failures. */
    private IOException classify(IOException failure) {
        MalformedException.check(stored.reading, "a buffer is not valid " + codec);
        return failure;
    }

    @Override
    public void close() throws IOException {
        if (plain != null) {
            plain.close();
        }
    }

    /** A stretch of the file. */
    private static final class Stored extends InputStream {
        private final MessageFile file;
        private final long end;
        private long at;
        private boolean reading;

        Stored(MessageFile file, long from, long end) {
            this.file = file;
            this.at = from;
            this.end = end;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] target, int from, int most) throws IOException {
            if (at == end && most > 0) {
                return -1;
            }
            int count = (int) Math.min(most, end - at);
            reading = true;
            file.read(at, target, from, count);
            reading = false;
            at += count;
            return count;
        }

        @Override
        public long skip(long most) {
            long count = Math.min(most, end - at);
            at += count;
            return count;
        }
    }
}
