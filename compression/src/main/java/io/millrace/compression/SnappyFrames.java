package io.millrace.compression;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32C;

/** Snappy's standard framing, as in {@code .sz} files: chunks that have a type, a length and a checksum. */
final class SnappyFrames {
    static final byte[] MAGIC = {(byte) 0xff, 6, 0, 0, 's', 'N', 'a', 'P', 'p', 'Y'};
    static final int MAX_RAW_BYTES = 64 * 1024;

    private static final int HEADER_BYTES = 4;
    private static final int DATA_OFFSET = HEADER_BYTES + Integer.BYTES;
    private static final int COMPRESSED = 0;
    private static final int UNCOMPRESSED = 1;
    private static final int FIRST_SKIPPABLE = 0x80;
    private static final int IDENTIFIER = 0xff;
    private static final Chunks SNAPPY = new SnappyChunks();

    private SnappyFrames() {}

    static Decoder decoder(Window in) {
        return out -> {
            if (!in.has(1) || atHadoopBlock(in)) {
                return false;
            }
            readChunk(in, out);
            return true;
        };
    }

    /** The framing has no end mark, so a file of Hadoop's that was appended to it is known by its first block. */
    private static boolean atHadoopBlock(Window in) throws IOException {
        if (!in.has(HEADER_BYTES) || in.bigEndianInt(0) == 0) {
            return in.has(HEADER_BYTES);
        }
        if (!HadoopFraming.isChunk(in, HEADER_BYTES)) {
            return false;
        }
        in.has(DATA_OFFSET + Integer.BYTES);
        int rawLength = SnappyChunks.rawLength(in.array(), in.offset() + DATA_OFFSET, in.loaded() - DATA_OFFSET);
        return rawLength == in.bigEndianInt(0) && in.bigEndianInt(HEADER_BYTES) <= SNAPPY.maxStoredLength(rawLength);
    }

    private static void readChunk(Window in, Decoded out) throws IOException {
        in.require(HEADER_BYTES);
        int type = in.unsignedByte(0);
        int length = HEADER_BYTES + in.littleEndian(1, 3);
        if (type < FIRST_SKIPPABLE) {
            decode(in, type, length, out);
        } else if (type == IDENTIFIER ? !in.startsWith(MAGIC) : holdsData(in, type - FIRST_SKIPPABLE, length)) {
            throw new Damage("a chunk of framed Snappy has the wrong type");
        }
        in.discard(length);
    }

    /** No checksum covers a chunk's type, and one flipped bit would make its data skippable. */
    private static boolean holdsData(Window in, int type, int length) throws IOException {
        try {
            decode(in, type, length, new Decoded());
            return true;
        } catch (Damage somethingElse) {
            return false;
        }
    }

    private static void decode(Window in, int type, int length, Decoded out) throws IOException {
        int stored = length - DATA_OFFSET;
        if (type > UNCOMPRESSED || stored < 0 || stored > SNAPPY.maxStoredLength(MAX_RAW_BYTES)) {
            throw new Damage("a chunk of framed Snappy has a malformed header");
        }
        in.require(length);
        if (type == COMPRESSED) {
            SNAPPY.decompress(in.array(), in.offset() + DATA_OFFSET, stored, MAX_RAW_BYTES, out);
        } else {
            out.copyOf(in.array(), in.offset() + DATA_OFFSET, stored);
        }
        if (checksum(out.array(), out.offset(), out.length()) != in.littleEndian(HEADER_BYTES, 4)) {
            throw Damage.wrongChecksum();
        }
    }

    private static int checksum(byte[] raw, int offset, int length) {
        CRC32C crc = new CRC32C();
        crc.update(raw, offset, length);
        return Integer.rotateRight((int) crc.getValue(), 15) + 0xa282ead8;
    }

    static Encoder encoder() {
        return new Encoder() {
            private final ByteBuffer chunk = ByteBuffer.allocate(DATA_OFFSET + SNAPPY.maxStoredLength(MAX_RAW_BYTES))
                    .order(ByteOrder.LITTLE_ENDIAN);
            private boolean begun;

            @Override
            public void writeBlock(byte[] raw, int offset, int length, OutputStream out) throws IOException {
                begin(out);
                int end = DATA_OFFSET + SNAPPY.compress(raw, offset, length, chunk.array(), DATA_OFFSET);
                chunk.putInt(0, (end - HEADER_BYTES) << 8 | COMPRESSED);
                chunk.putInt(HEADER_BYTES, checksum(raw, offset, length));
                out.write(chunk.array(), 0, end);
            }

            @Override
            public void finish(OutputStream out) throws IOException {
                begin(out);
            }

            private void begin(OutputStream out) throws IOException {
                if (!begun) {
                    out.write(MAGIC);
                    begun = true;
                }
            }
        };
    }
}
