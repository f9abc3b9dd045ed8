package io.millrace.compression;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32;
import java.util.zip.Deflater;

final class BgzfEncoder implements Encoder {
    /** So little that a block fits in 64 KiB even if it does not compress. */
    static final int MAX_RAW_BYTES = 0xff00;

    private static final byte UNKNOWN_SYSTEM = (byte) 0xff;
    private static final byte[] DEFLATED_NOTHING = {3, 0};

    private final Deflater deflater;
    private final CRC32 crc = new CRC32();
    private final ByteBuffer block =
            ByteBuffer.allocate(GzipFraming.MAX_BGZF_BYTES).order(ByteOrder.LITTLE_ENDIAN);

    BgzfEncoder(int level) {
        deflater = new Deflater(level, true);
        block.put(GzipFraming.MAGIC).put((byte) GzipFraming.HAS_EXTRA);
        block.put(GzipFraming.EXTRA_OFFSET - 1, UNKNOWN_SYSTEM).put(GzipFraming.EXTRA_OFFSET, GzipFraming.BGZF_EXTRA);
    }

    @Override
    public void writeBlock(byte[] raw, int offset, int length, OutputStream out) throws IOException {
        deflater.reset();
        deflater.setInput(raw, offset, length);
        deflater.finish();
        deflater.deflate(block.position(GzipFraming.BGZF_HEADER_BYTES));
        crc.reset();
        crc.update(raw, offset, length);
        endBlock((int) crc.getValue(), length, out);
    }

    /** Readers compare the end mark byte for byte, so it does not go through the deflater. */
    @Override
    public void finish(OutputStream out) throws IOException {
        block.position(GzipFraming.BGZF_HEADER_BYTES).put(DEFLATED_NOTHING);
        endBlock(0, 0, out);
    }

    private void endBlock(int checksum, int rawLength, OutputStream out) throws IOException {
        block.putInt(checksum).putInt(rawLength);
        block.putShort(GzipFraming.BGZF_HEADER_BYTES - Short.BYTES, (short) (block.position() - 1));
        out.write(block.array(), 0, block.position());
    }

    @Override
    public void release() {
        deflater.end();
    }
}
