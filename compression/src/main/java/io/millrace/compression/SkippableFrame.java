package io.millrace.compression;

import java.io.IOException;

/** The frame, common to LZ4 and zstd, that holds no data: a magic number, a length, and that many bytes. */
final class SkippableFrame {
    static final int HEADER_BYTES = 8;

    /** The lowest four bits are the writer's to choose. */
    static final int MAGIC = 0x184D2A50;

    private SkippableFrame() {}

    static boolean isAt(Window in) throws IOException {
        return in.has(HEADER_BYTES) && (in.littleEndian(0, 4) & ~0xf) == MAGIC;
    }

    static long length(Window in) {
        return HEADER_BYTES + Integer.toUnsignedLong(in.littleEndian(4, 4));
    }
}
