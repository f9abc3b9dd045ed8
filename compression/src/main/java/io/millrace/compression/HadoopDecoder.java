package io.millrace.compression;

import static io.millrace.compression.HadoopFraming.LENGTH_BYTES;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads {@link HadoopFraming}, and streams of the same algorithm's standard framing wherever a block could begin. */
final class HadoopDecoder implements Decoder {
    private static final int UNKNOWN = -1;

    private final Window in;
    private final Chunks chunks;
    private @Nullable Decoder otherFraming;

    /** The raw bytes that the current block still owes; unknown to a split that starts inside it. */
    private int owedBytes;

    HadoopDecoder(Window in, Chunks chunks) {
        this.in = in;
        this.chunks = chunks;
        this.owedBytes = in.position() == 0 ? 0 : UNKNOWN;
    }

    @Override
    public boolean next(Decoded out) throws IOException {
        if (otherFraming != null) {
            if (!otherFraming.next(out)) {
                otherFraming = null;
            }
        } else if (owedBytes > 0 || (owedBytes == UNKNOWN && HadoopFraming.isChunk(in, 0))) {
            readChunk(out);
        } else if (in.has(1)) {
            owedBytes = 0;
            otherFraming = chunks.otherFraming(in);
            if (otherFraming == null) {
                readRawLength();
            }
        } else {
            return false;
        }
        return true;
    }

    private void readRawLength() throws IOException {
        in.require(LENGTH_BYTES);
        owedBytes = in.bigEndianInt(0);
        if (owedBytes < 0) {
            throw new Damage("a block declares a negative length");
        }
        in.advance(owedBytes == 0 ? HadoopFraming.emptyBlockLength(in) : LENGTH_BYTES);
    }

    private void readChunk(Decoded out) throws IOException {
        in.require(LENGTH_BYTES + 1);
        if (!HadoopFraming.isChunk(in, 0)) {
            throw new Damage("a block's header is malformed, or declares 16 MiB or more");
        }
        int length = in.bigEndianInt(0);
        in.require(LENGTH_BYTES + length);
        int most = owedBytes == UNKNOWN ? Framing.MAX_BLOCK_BYTES : Math.min(owedBytes, Framing.MAX_BLOCK_BYTES);
        chunks.decompress(in.array(), in.offset() + LENGTH_BYTES, length, most, out);
        in.advance(LENGTH_BYTES + length);
        if (owedBytes != UNKNOWN) {
            owedBytes -= out.length();
        }
    }

    @Override
    public boolean betweenBlocks() {
        return otherFraming == null;
    }

    /** Only the split that read a block's raw length can tell whether its chunks add up to it. */
    @Override
    public void handOver() throws IOException {
        long position = in.position();
        int owed = owedBytes;
        Decoded ignored = new Decoded();
        while (owedBytes > 0) {
            readChunk(ignored);
        }
        owedBytes = owed;
        in.seek(position);
    }
}
