package io.millrace.compression;

import java.io.IOException;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Exception;
import org.jspecify.annotations.Nullable;

final class Lz4Chunks implements Chunks {
    /** In a token's half, this says that more bytes of the length follow. */
    static final int LONG_LENGTH = 15;

    private static final int MAX_RATIO = 255;
    private static final int MIN_MATCH = 4;

    /** How hard to look for matches. */
    enum Effort {
        FAST,
        HIGH
    }

    private final Effort effort;

    /** A chunk does not say how much it holds, so the room for one starts at the usual size and grows on failure. */
    private int roomBytes = HadoopFraming.DEFAULT_BUFFER_BYTES;

    Lz4Chunks() {
        this(Effort.FAST);
    }

    Lz4Chunks(Effort effort) {
        this.effort = effort;
    }

    @Override
    public int maxStoredLength(int rawLength) {
        return rawLength + rawLength / 255 + 16;
    }

    @Override
    public int compress(byte[] raw, int offset, int length, byte[] target, int targetOffset) {
        LZ4Compressor compressor =
                effort == Effort.HIGH ? Lz4Library.FACTORY.highCompressor() : Lz4Library.FACTORY.fastCompressor();
        return compressor.compress(raw, offset, length, target, targetOffset);
    }

    @Override
    public void decompress(byte[] stored, int offset, int length, int maxRawLength, Decoded out) throws Damage {
        int most = (int) Math.min(maxRawLength, (long) MAX_RATIO * length);
        for (int room = Math.min(most, roomBytes); ; room = Math.min(most, 4 * room)) {
            try {
                out.setLength(Lz4Library.FACTORY
                        .safeDecompressor()
                        .decompress(stored, offset, length, out.reserve(room), out.offset(), room));
                roomBytes = Math.max(roomBytes, room);
                return;
            } catch (LZ4Exception malformedOrLarger) {
                if (room == most) {
                    throw new Damage("a block is not valid LZ4", malformedOrLarger);
                }
            }
        }
    }

    @Override
    public boolean beginsWell(byte[] stored, int offset, int seen, int length) {
        int end = offset + seen;
        int at = offset;
        int produced = 0;
        while (at < end) {
            int token = stored[at++] & 0xff;
            int literals = token >>> 4;
            for (boolean more = literals == LONG_LENGTH; more && at < end; more = stored[at++] == -1) {
                literals += stored[at] & 0xff;
            }
            at += literals;
            produced += literals;
            if (at + 2 > end) {
                break;
            }
            int distance = (stored[at] & 0xff) | (stored[at + 1] & 0xff) << 8;
            if (distance == 0 || distance > produced) {
                return false;
            }
            at += 2;
            int matched = token & LONG_LENGTH;
            for (boolean more = matched == LONG_LENGTH; more && at < end; more = stored[at++] == -1) {
                matched += stored[at] & 0xff;
            }
            produced += matched + MIN_MATCH;
        }
        return at - offset <= length;
    }

    @Override
    public @Nullable Decoder otherFraming(Window in) throws IOException {
        if (in.startsWith(Lz4FrameDecoder.MAGIC)) {
            return new Lz4FrameDecoder(in, this);
        }
        if (in.startsWith(Lz4LegacyDecoder.MAGIC)) {
            return new Lz4LegacyDecoder(in, this);
        }
        if (SkippableFrame.isAt(in)) {
            return out -> {
                in.discard(SkippableFrame.length(in));
                return false;
            };
        }
        return null;
    }
}
