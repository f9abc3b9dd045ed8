package io.millrace.server;

import io.millrace.formats.arrow.Lz4Frames;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.compression.AbstractCompressionCodec;
import org.apache.arrow.vector.compression.CompressionCodec;
import org.apache.arrow.vector.compression.CompressionUtil;

/** Expands the compressed buffers of a result's files, since a client need not know any codec. */
final class StoredBuffers extends AbstractCompressionCodec implements CompressionCodec.Factory {
    @Override
    protected ArrowBuf doDecompress(BufferAllocator allocator, ArrowBuf stored) {
        int length = Math.toIntExact(readUncompressedLength(stored));
        ArrowBuf plain = allocator.buffer(length);
        try {
            Lz4Frames.decompress(
                    stored.nioBuffer(Long.BYTES, (int) stored.writerIndex() - Long.BYTES), plain.nioBuffer(0, length));
            return plain.writerIndex(length);
        } catch (RuntimeException damaged) {
            plain.close();
            throw damaged;
        }
    }

    @Override
    protected ArrowBuf doCompress(BufferAllocator allocator, ArrowBuf plain) {
        throw new UnsupportedOperationException("only tasks write results");
    }

    @Override
    public CompressionUtil.CodecType getCodecType() {
        return CompressionUtil.CodecType.LZ4_FRAME;
    }

    @Override
    public CompressionCodec createCodec(CompressionUtil.CodecType type) {
        return this;
    }

    @Override
    public CompressionCodec createCodec(CompressionUtil.CodecType type, int level) {
        return this;
    }
}
