package io.millrace.compression;

import java.io.IOException;

/** Walks the parts of one zstd frame: its header, and then each block, the last together with the checksum. */
final class ZstdFrame {
    static final int MAX_BLOCK_BYTES = 128 * 1024;
    static final long UNKNOWN = -1;

    private static final int SINGLE_SEGMENT = 0x20;
    private static final int HAS_CHECKSUM = 0x04;
    private static final int BLOCK_HEADER_BYTES = 3;
    private static final int REPEATED_BYTE = 1;
    private static final int RESERVED = 3;

    private int descriptor = -1;
    private long rawLength = UNKNOWN;
    private int blocks;
    private boolean ended;

    /** The length of the next part, which begins that far ahead of the cursor. */
    int nextPart(Window in, int ahead) throws IOException {
        return descriptor < 0 ? header(in, ahead) : block(in, ahead);
    }

    private int header(Window in, int ahead) throws IOException {
        int length = ZstdFraming.MAGIC.length + 1;
        in.require(ahead + length);
        descriptor = in.unsignedByte(ahead + length - 1);
        boolean singleSegment = (descriptor & SINGLE_SEGMENT) != 0;
        int dictionaryBytes = (1 << (descriptor & 3)) / 2;
        int sizeBytes = descriptor >>> 6 == 0 && !singleSegment ? 0 : 1 << (descriptor >>> 6);
        length += (singleSegment ? 0 : 1) + dictionaryBytes + sizeBytes;
        in.require(ahead + length);
        if (sizeBytes > 0 && sizeBytes <= Integer.BYTES) {
            int declared = in.littleEndian(ahead + length - sizeBytes, sizeBytes);
            rawLength = Integer.toUnsignedLong(declared) + (sizeBytes == 2 ? 256 : 0);
        }
        return length;
    }

    private int block(Window in, int ahead) throws IOException {
        in.require(ahead + BLOCK_HEADER_BYTES);
        int header = in.littleEndian(ahead, BLOCK_HEADER_BYTES);
        int type = header >>> 1 & 3;
        int size = header >>> 3;
        if (type == RESERVED || size > MAX_BLOCK_BYTES) {
            throw new Damage("a zstd block has a malformed header");
        }
        blocks++;
        ended = (header & 1) != 0;
        int checksumBytes = ended && (descriptor & HAS_CHECKSUM) != 0 ? Integer.BYTES : 0;
        return BLOCK_HEADER_BYTES + (type == REPEATED_BYTE ? 1 : size) + checksumBytes;
    }

    boolean ended() {
        return ended;
    }

    /** What the header declares, if it does and in four bytes or fewer; else {@link #UNKNOWN}. */
    long rawLength() {
        return rawLength;
    }

    int blocks() {
        return blocks;
    }
}
