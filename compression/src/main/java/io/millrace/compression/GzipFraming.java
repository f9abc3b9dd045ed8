package io.millrace.compression;

import java.io.IOException;
import java.util.Arrays;

/** Gzip, which can be split where it is BGZF: members of at most 64 KiB whose headers give their lengths. */
final class GzipFraming implements Framing {
    static final byte[] MAGIC = {0x1f, (byte) 0x8b, 8};
    static final int BGZF_HEADER_BYTES = 18;
    static final int TRAILER_BYTES = 8;
    static final int MAX_BGZF_BYTES = 64 * 1024;
    static final int HAS_EXTRA = 4;

    /** The extra field's length, and the name and length of its one subfield. */
    static final byte[] BGZF_EXTRA = {6, 0, 'B', 'C', 2, 0};

    static final int EXTRA_OFFSET = 10;

    @Override
    public byte marker() {
        return MAGIC[0];
    }

    @Override
    public boolean atBlock(Window in) throws IOException {
        return bgzfLength(in) > 0;
    }

    @Override
    public boolean skipBlock(Window in) throws IOException {
        return in.jump(bgzfLength(in));
    }

    /** The length of the member at the cursor if that is BGZF, else 0. */
    static int bgzfLength(Window in) throws IOException {
        if (!in.has(BGZF_HEADER_BYTES) || !in.startsWith(MAGIC) || in.unsignedByte(MAGIC.length) != HAS_EXTRA) {
            return 0;
        }
        int extra = in.offset() + EXTRA_OFFSET;
        return Arrays.equals(in.array(), extra, extra + BGZF_EXTRA.length, BGZF_EXTRA, 0, BGZF_EXTRA.length)
                ? in.littleEndian(EXTRA_OFFSET + BGZF_EXTRA.length, 2) + 1
                : 0;
    }

    @Override
    public Decoder decoder(Window in) {
        return new GzipDecoder(in);
    }
}
