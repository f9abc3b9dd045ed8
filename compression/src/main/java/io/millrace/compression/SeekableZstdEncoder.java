package io.millrace.compression;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Writes zstd's seekable format: a checksummed frame for each block, and last a table of their lengths. */
final class SeekableZstdEncoder implements Encoder {
    private static final int TABLE_MAGIC = SkippableFrame.MAGIC | 0xe;
    private static final int FOOTER_MAGIC = 0x8F92EAB1;
    private static final int ENTRY_BYTES = 8;
    private static final int FOOTER_BYTES = 9;
    private static final byte NO_CHECKSUMS_IN_TABLE = 0;

    private final ZstdCompressCtx context = new ZstdCompressCtx();
    private final ByteArrayOutputStream entries = new ByteArrayOutputStream();
    private byte[] frame = new byte[0];

    SeekableZstdEncoder(int level) {
        context.setLevel(level).setChecksum(true);
    }

    @Override
    public void writeBlock(byte[] raw, int offset, int length, OutputStream out) throws IOException {
        int bound = (int) Zstd.compressBound(length);
        if (frame.length < bound) {
            frame = new byte[bound];
        }
        int stored = context.compressByteArray(frame, 0, frame.length, raw, offset, length);
        out.write(frame, 0, stored);
        entries.writeBytes(
                littleEndian(ENTRY_BYTES).putInt(stored).putInt(length).array());
    }

    @Override
    public void finish(OutputStream out) throws IOException {
        if (entries.size() == 0) {
            // Tools know a zstd file by its first frame.
            writeBlock(new byte[0], 0, 0, out);
        }
        int length = entries.size() + FOOTER_BYTES;
        out.write(littleEndian(SkippableFrame.HEADER_BYTES + length)
                .putInt(TABLE_MAGIC)
                .putInt(length)
                .put(entries.toByteArray())
                .putInt(entries.size() / ENTRY_BYTES)
                .put(NO_CHECKSUMS_IN_TABLE)
                .putInt(FOOTER_MAGIC)
                .array());
    }

    private static ByteBuffer littleEndian(int capacity) {
        return ByteBuffer.allocate(capacity).order(ByteOrder.LITTLE_ENDIAN);
    }

    @Override
    public void release() {
        context.close();
    }
}
