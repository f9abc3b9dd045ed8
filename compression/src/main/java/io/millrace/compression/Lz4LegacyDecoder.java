package io.millrace.compression;

import java.io.IOException;

/** Reads what {@code lz4 -l} writes: blocks after their stored lengths, up to the end or another magic number. */
final class Lz4LegacyDecoder implements Decoder {
    static final byte[] MAGIC = {0x02, 0x21, 0x4c, 0x18};

    private static final int BLOCK_BYTES = 8 << 20;

    private final Window in;
    private final Chunks lz4;
    private boolean begun;

    Lz4LegacyDecoder(Window in, Chunks lz4) {
        this.in = in;
        this.lz4 = lz4;
    }

    @Override
    public boolean next(Decoded out) throws IOException {
        if (!begun) {
            in.advance(MAGIC.length);
            begun = true;
        }
        if (!in.has(Integer.BYTES)) {
            return false;
        }
        int length = in.littleEndian(0, 4);
        if (length <= 0 || length > lz4.maxStoredLength(BLOCK_BYTES)) {
            return false;
        }
        in.require(Integer.BYTES + length);
        lz4.decompress(in.array(), in.offset() + Integer.BYTES, length, BLOCK_BYTES, out);
        in.advance(Integer.BYTES + length);
        return true;
    }
}
