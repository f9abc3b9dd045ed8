package io.millrace.compression;

import java.io.IOException;
import java.nio.ByteBuffer;
import net.jpountz.xxhash.StreamingXXHash32;
import net.jpountz.xxhash.XXHashFactory;

/** Reads one standard LZ4 frame. lz4-java's own reader refuses linked blocks, which are the C library's default. */
final class Lz4FrameDecoder implements Decoder {
    static final byte[] MAGIC = {0x04, 0x22, 0x4d, 0x18};

    private static final int VERSION_MASK = 0xc2;
    private static final int VERSION = 0x40;
    private static final int INDEPENDENT = 0x20;
    private static final int BLOCK_CHECKSUMS = 0x10;
    private static final int CONTENT_SIZE = 0x08;
    private static final int CONTENT_CHECKSUM = 0x04;
    private static final int DICTIONARY = 0x01;
    private static final int HISTORY_BYTES = 64 * 1024;

    private final Window in;
    private final Chunks lz4;
    private final XXHashFactory hashes = XXHashFactory.fastestInstance();
    private final StreamingXXHash32 contentHash = hashes.newStreamingHash32(0);
    private final Decoded withHistory = new Decoded();
    private int flags;
    private int maxBlockBytes;
    private long owedBytes;
    private byte[] history = new byte[0];
    private ByteBuffer spliced = ByteBuffer.allocate(0);

    Lz4FrameDecoder(Window in, Chunks lz4) {
        this.in = in;
        this.lz4 = lz4;
    }

    @Override
    public boolean next(Decoded out) throws IOException {
        if (maxBlockBytes == 0) {
            readHeader();
        }
        in.require(Integer.BYTES);
        int header = in.littleEndian(0, 4);
        in.advance(Integer.BYTES);
        if (header == 0) {
            readTrailer();
            return false;
        }
        int length = header & Integer.MAX_VALUE;
        if (length > maxBlockBytes) {
            throw new Damage("an LZ4 block is larger than its frame allows");
        }
        int checksumBytes = has(BLOCK_CHECKSUMS) ? Integer.BYTES : 0;
        in.require(length + checksumBytes);
        if (checksumBytes > 0 && hash(length) != in.littleEndian(length, 4)) {
            throw Damage.wrongChecksum();
        }
        if (header < 0) {
            out.copyOf(in.array(), in.offset(), length);
        } else if (history.length == 0) {
            lz4.decompress(in.array(), in.offset(), length, maxBlockBytes, out);
        } else {
            decompressLinked(length, out);
        }
        in.advance(length + checksumBytes);
        owedBytes -= out.length();
        if (has(CONTENT_CHECKSUM)) {
            contentHash.update(out.array(), out.offset(), out.length());
        }
        if (!has(INDEPENDENT)) {
            remember(out);
        }
        return true;
    }

    private void readHeader() throws IOException {
        in.advance(MAGIC.length);
        in.require(2);
        flags = in.unsignedByte(0);
        int sizeCode = in.unsignedByte(1) >>> 4;
        if ((flags & VERSION_MASK) != VERSION || has(DICTIONARY) || sizeCode < 4 || sizeCode > 7) {
            throw new Damage("an LZ4 frame has a malformed header, or needs a dictionary");
        }
        int length = has(CONTENT_SIZE) ? 2 + Long.BYTES : 2;
        in.require(length + 1);
        if ((hash(length) >>> 8 & 0xff) != in.unsignedByte(length)) {
            throw Damage.wrongChecksum();
        }
        if (has(CONTENT_SIZE)) {
            owedBytes = (long) in.littleEndian(6, 4) << 32 | Integer.toUnsignedLong(in.littleEndian(2, 4));
        }
        maxBlockBytes = 1 << (8 + 2 * sizeCode);
        in.advance(length + 1);
    }

    private void readTrailer() throws IOException {
        if (has(CONTENT_SIZE) && owedBytes != 0) {
            throw new Damage("an LZ4 frame does not hold as much as it declares");
        }
        if (has(CONTENT_CHECKSUM)) {
            in.require(Integer.BYTES);
            if (contentHash.getValue() != in.littleEndian(0, 4)) {
                throw Damage.wrongChecksum();
            }
            in.advance(Integer.BYTES);
        }
    }

    /** The library takes no history, so the history is spliced in ahead of the block's first literals. */
    private void decompressLinked(int length, Decoded out) throws IOException {
        int token = in.unsignedByte(0);
        int literals = token >>> 4;
        int at = 1;
        for (boolean more = literals == Lz4Chunks.LONG_LENGTH; more && at < length; at++) {
            literals += in.unsignedByte(at);
            more = in.unsignedByte(at) == 255;
        }
        literals += history.length;

        int room = 2 + literals / 255 + history.length + length;
        spliced = spliced.capacity() < room ? ByteBuffer.allocate(2 * room) : spliced.clear();
        spliced.put((byte) (Math.min(literals, Lz4Chunks.LONG_LENGTH) << 4 | (token & 0xf)));
        for (int rest = literals - Lz4Chunks.LONG_LENGTH; rest >= 0; rest -= 255) {
            spliced.put((byte) Math.min(rest, 255));
        }
        spliced.put(history).put(in.array(), in.offset() + at, length - at);
        lz4.decompress(spliced.array(), 0, spliced.position(), history.length + maxBlockBytes, withHistory);
        out.copyOf(withHistory.array(), history.length, withHistory.length() - history.length);
    }

    private void remember(Decoded block) {
        int added = Math.min(block.length(), HISTORY_BYTES);
        int kept = Math.min(history.length, HISTORY_BYTES - added);
        byte[] latest = kept + added == history.length ? history : new byte[kept + added];
        System.arraycopy(history, history.length - kept, latest, 0, kept);
        System.arraycopy(block.array(), block.offset() + block.length() - added, latest, kept, added);
        history = latest;
    }

    private boolean has(int flag) {
        return (flags & flag) != 0;
    }

    private int hash(int length) {
        return hashes.hash32().hash(in.array(), in.offset(), length, 0);
    }
}
