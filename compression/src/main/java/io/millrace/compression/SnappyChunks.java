package io.millrace.compression;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

final class SnappyChunks implements Chunks {
    /** Three stored bytes give at most 64. */
    private static final int MAX_RATIO = 22;

    private static final int LONGEST_SHORT_LITERAL = 60;

    @Override
    public int maxStoredLength(int rawLength) {
        return 32 + rawLength + rawLength / 6;
    }

    @Override
    public int compress(byte[] raw, int offset, int length, byte[] target, int targetOffset) throws IOException {
        return Snappy.compress(raw, offset, length, target, targetOffset);
    }

    @Override
    public void decompress(byte[] stored, int offset, int length, int maxRawLength, Decoded out) throws Damage {
        // The library writes as much as the chunk declares, whatever room there is.
        int rawLength = rawLength(stored, offset, length);
        if (rawLength < 0 || rawLength > maxRawLength || rawLength > (long) MAX_RATIO * length) {
            throw new Damage("a Snappy block declares an impossible length");
        }
        try {
            out.setLength(Snappy.uncompress(stored, offset, length, out.reserve(rawLength), out.offset()));
        } catch (IOException malformed) {
            throw new Damage("a block is not valid Snappy", malformed);
        }
    }

    /** The length that a chunk declares in its first four bytes or fewer, else -1. */
    static int rawLength(byte[] stored, int offset, int length) {
        int value = 0;
        for (int i = 0; i < Math.min(length, 4); i++) {
            value |= (stored[offset + i] & 0x7f) << (7 * i);
            if (stored[offset + i] >= 0) {
                return value;
            }
        }
        return -1;
    }

    @Override
    public boolean beginsWell(byte[] stored, int offset, int seen, int length) {
        int rawLength = rawLength(stored, offset, seen);
        if (rawLength <= 0 || rawLength > Framing.MAX_BLOCK_BYTES || length > maxStoredLength(rawLength)) {
            return false;
        }
        long at = 1;
        while (stored[offset + (int) at - 1] < 0) {
            at++;
        }
        long produced = 0;
        while (at + 1 + Integer.BYTES <= seen) {
            int tag = stored[offset + (int) at] & 0xff;
            int kind = tag & 3;
            int count = (tag >>> 2) + 1;
            int width = kind == 0 ? Math.max(0, count - LONGEST_SHORT_LITERAL) : 1 << (kind - 1);
            long operand = 0;
            for (int i = width; i > 0; i--) {
                operand = operand << 8 | (stored[offset + (int) at + i] & 0xff);
            }
            at += 1 + width;
            if (kind == 0) {
                long literals = width == 0 ? count : operand + 1;
                at += literals;
                produced += literals;
            } else {
                long distance = kind == 1 ? (long) (tag >>> 5) << 8 | operand : operand;
                if (distance == 0 || distance > produced) {
                    return false;
                }
                produced += kind == 1 ? (tag >>> 2 & 7) + 4 : count;
            }
        }
        return at <= length && produced <= rawLength;
    }

    @Override
    public @Nullable Decoder otherFraming(Window in) throws IOException {
        return in.startsWith(SnappyFrames.MAGIC) ? SnappyFrames.decoder(in) : null;
    }
}
