package io.millrace.server;

import io.millrace.columnar.batch.Bytes;
import io.millrace.formats.arrow.Lz4Frames;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.compression.CompressionUtil;

/** Undoes what makes the buffers of a result's files small. The caller closes both what it gives and what it gets. */
final class StoredBuffers {
    private static final int VALUES_PER_STEP = 2048;

    private final BufferAllocator allocator;
    /** Values are moved as whole words, so these have one to spare. */
    private final byte[] narrow = new byte[Long.BYTES * (VALUES_PER_STEP + 1)];

    private final byte[] wide = new byte[Long.BYTES * (2 * VALUES_PER_STEP + 1)];

    StoredBuffers(BufferAllocator allocator) {
        this.allocator = allocator;
    }

    static ArrowBuf retained(ArrowBuf buffer) {
        buffer.getReferenceManager().retain();
        return buffer;
    }

    /** For a buffer of a batch that has a codec, which starts with its plain length. */
    ArrowBuf decompress(ArrowBuf stored) {
        if (stored.writerIndex() == 0) {
            return retained(stored);
        }
        long length = stored.getLong(0);
        ArrowBuf content = stored.slice(Long.BYTES, stored.writerIndex() - Long.BYTES);
        if (length == CompressionUtil.NO_COMPRESSION_LENGTH) {
            return retained(content);
        }
        ArrowBuf plain = allocator.buffer(length);
        try {
            Lz4Frames.decompress(content.nioBuffer(), plain.nioBuffer(0, Math.toIntExact(length)));
            return plain.writerIndex(length);
        } catch (RuntimeException damaged) {
            plain.close();
            throw damaged;
        }
    }

    /** Extends signed integers from one width in bytes to a greater one. */
    ArrowBuf widen(ArrowBuf stored, int from, int to) {
        int count = Math.toIntExact(stored.writerIndex() / from);
        ArrowBuf plain = allocator.buffer((long) to * count).writerIndex((long) to * count);
        for (int done = 0; done < count; done += VALUES_PER_STEP) {
            int step = Math.min(VALUES_PER_STEP, count - done);
            stored.getBytes((long) from * done, narrow, 0, from * step);
            if (to > Long.BYTES) {
                widenToDecimals(step, from);
            } else {
                widenWithinWords(step, from, to);
            }
            plain.setBytes((long) to * done, wide, 0, (long) to * step);
        }
        return plain;
    }

    private void widenToDecimals(int count, int from) {
        int surplusBits = Long.SIZE - Byte.SIZE * from;
        for (int i = 0; i < count; i++) {
            long value = Bytes.getLong(narrow, from * i) << surplusBits >> surplusBits;
            Bytes.putLong(wide, 16 * i, value);
            Bytes.putLong(wide, 16 * i + 8, value >> 63);
        }
    }

    /** Each word overwrites the surplus high bytes of the one before. */
    private void widenWithinWords(int count, int from, int to) {
        int surplusBits = Long.SIZE - Byte.SIZE * from;
        for (int i = 0; i < count; i++) {
            Bytes.putLong(wide, to * i, Bytes.getLong(narrow, from * i) << surplusBits >> surplusBits);
        }
    }
}
