package io.millrace.formats.arrow;

import io.millrace.columnar.batch.Bytes;
import io.millrace.compression.Lz4Library;
import io.millrace.formats.MalformedException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4SafeDecompressor;

/** One buffer as one LZ4 frame. The library's streams allocate more for each frame than a typical buffer holds. */
public final class Lz4Frames {
    /** The mark; version 1, with independent blocks and no checksums; blocks of 64 kB; and the hash of those two. */
    private static final byte[] HEADER = {0x04, 0x22, 0x4D, 0x18, 0x60, 0x40, (byte) 0x82};

    private static final int BLOCK_BYTES = 64 << 10;
    private static final int STORED_PLAIN = Integer.MIN_VALUE;
    private static final LZ4Compressor COMPRESSOR = Lz4Library.FACTORY.fastCompressor();
    private static final LZ4SafeDecompressor DECOMPRESSOR = Lz4Library.FACTORY.safeDecompressor();

    private Lz4Frames() {}

    /** The room that {@link #compress} needs. */
    static long bound(int length) {
        return HEADER.length
                + length
                + Integer.BYTES * (length / BLOCK_BYTES + 2L)
                + (COMPRESSOR.maxCompressedLength(BLOCK_BYTES) - BLOCK_BYTES);
    }

    /** Returns the length of the frame. */
    static int compress(byte[] plain, int from, int length, byte[] frame) {
        System.arraycopy(HEADER, 0, frame, 0, HEADER.length);
        int at = HEADER.length;
        for (int done = 0, size; done < length; done += size) {
            size = Math.min(BLOCK_BYTES, length - done);
            int stored = COMPRESSOR.compress(plain, from + done, size, frame, at + Integer.BYTES);
            Bytes.putInt(frame, at, stored < size ? stored : size | STORED_PLAIN);
            at += Integer.BYTES;
            if (stored >= size) {
                System.arraycopy(plain, from + done, frame, at, size);
            }
            at += Math.min(stored, size);
        }
        Bytes.putInt(frame, at, 0);
        return at + Integer.BYTES;
    }

    /** Fills {@code plain} from a frame that this class wrote. Both buffers count from zero to their limit. */
    public static void decompress(ByteBuffer frame, ByteBuffer plain) {
        ByteBuffer blocks = frame.duplicate().order(ByteOrder.LITTLE_ENDIAN);
        int at = HEADER.length;
        int filled = 0;
        for (int mark = blocks.getInt(at); mark != 0; mark = blocks.getInt(at)) {
            int stored = mark & ~STORED_PLAIN;
            at += Integer.BYTES;
            if (stored == mark) {
                filled += DECOMPRESSOR.decompress(blocks, at, stored, plain, filled, plain.limit() - filled);
            } else {
                plain.put(filled, blocks, at, stored);
                filled += stored;
            }
            at += stored;
        }
        MalformedException.check(filled == plain.limit(), "a compressed buffer is cut short");
    }
}
