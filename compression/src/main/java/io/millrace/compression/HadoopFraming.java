package io.millrace.compression;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/**
 * The framing of Hadoop's Snappy and LZ4 codecs. A block is its raw length and then chunks, each after its stored
 * length; both are big-endian ints. A block has one chunk, unless a single write was larger than the codec's buffer.
 *
 * <p>Splits start at chunks, so that a huge block can be split too. The byte after a length tells the two kinds apart:
 * after a raw length it is the top byte of a stored length, which is zero, and a chunk never begins with zero.
 */
final class HadoopFraming implements Framing {
    static final int DEFAULT_BUFFER_BYTES = 256 * 1024;
    static final int LENGTH_BYTES = 4;

    /** What Hadoop's native codecs wrote for no data: a raw length of zero, and then a chunk all the same. */
    private static final byte[] EMPTY_WITH_CHUNK = {0, 0, 0, 0, 0, 0, 0, 1, 0};

    private final Chunks chunks;

    HadoopFraming(Chunks chunks) {
        this.chunks = chunks;
    }

    @Override
    public byte marker() {
        return 0;
    }

    @Override
    public boolean atBlock(Window in) throws IOException {
        if (!in.has(LENGTH_BYTES) || in.bigEndianInt(0) < 0 || chunks.otherFraming(in) != null) {
            return false;
        }
        return in.bigEndianInt(0) == 0 || isChunk(in, 0) || isChunk(in, LENGTH_BYTES);
    }

    @Override
    public boolean atStart(Window in) throws IOException {
        if (!isChunk(in, 0)) {
            return false;
        }
        int length = in.bigEndianInt(0);
        int seen = Math.min(length, Chunks.PREVIEW_BYTES);
        return in.has(LENGTH_BYTES + seen) && chunks.beginsWell(in.array(), in.offset() + LENGTH_BYTES, seen, length);
    }

    static boolean isChunk(Window in, int ahead) throws IOException {
        return in.has(ahead + LENGTH_BYTES + 1)
                && in.unsignedByte(ahead) == 0
                && in.unsignedByte(ahead + LENGTH_BYTES) != 0
                && in.bigEndianInt(ahead) > 0;
    }

    /** The length of the block at the cursor, whose raw length is zero. */
    static int emptyBlockLength(Window in) throws IOException {
        if (!in.startsWith(EMPTY_WITH_CHUNK)) {
            return LENGTH_BYTES;
        }
        // These bytes also begin a block of one byte, stored in two or three. Where that byte would be, a block after
        // an empty chunk has the top of its stored length, which is zero.
        int chunk = 2 * LENGTH_BYTES;
        int stored = isChunk(in, chunk) ? in.bigEndianInt(chunk) : 0;
        int end = chunk + LENGTH_BYTES + stored;
        boolean oneByteBlock = (stored == 2 || stored == 3) && in.has(end) && in.unsignedByte(end - 1) != 0;
        return oneByteBlock ? LENGTH_BYTES : EMPTY_WITH_CHUNK.length;
    }

    @Override
    public boolean skipBlock(Window in) throws IOException {
        if (in.bigEndianInt(0) == 0) {
            return in.jump(emptyBlockLength(in));
        }
        if (!isChunk(in, 0)) {
            in.advance(LENGTH_BYTES);
        }
        return in.jump((long) LENGTH_BYTES + in.bigEndianInt(0));
    }

    @Override
    public boolean confirmStart(Window in) throws IOException {
        try {
            return decoder(in).next(new Decoded());
        } catch (Damage notAChunk) {
            return false;
        }
    }

    @Override
    public Decoder decoder(Window in) {
        return new HadoopDecoder(in, chunks);
    }

    /** The most that Hadoop's codec puts in a block, and so can read back, with a buffer of that size. */
    static int blockBytes(Chunks chunks, int bufferBytes) {
        int overhead = chunks.maxStoredLength(bufferBytes) - bufferBytes;
        return bufferBytes - overhead;
    }

    static Encoder encoder(Chunks chunks) {
        return new Encoder() {
            private ByteBuffer block = ByteBuffer.allocate(0);

            @Override
            public void writeBlock(byte[] raw, int offset, int length, OutputStream out) throws IOException {
                int header = 2 * LENGTH_BYTES;
                if (block.capacity() < header + chunks.maxStoredLength(length)) {
                    block = ByteBuffer.allocate(header + chunks.maxStoredLength(length));
                }
                int stored = chunks.compress(raw, offset, length, block.array(), header);
                out.write(block.putInt(0, length).putInt(LENGTH_BYTES, stored).array(), 0, header + stored);
            }
        };
    }
}
