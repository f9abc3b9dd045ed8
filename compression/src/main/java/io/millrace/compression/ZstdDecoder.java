package io.millrace.compression;

import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import com.github.luben.zstd.ZstdIOException;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Reads zstd frames: in one call where a frame declares a modest size, which is faster, and else as a stream. */
final class ZstdDecoder implements Decoder {
    private final Window in;
    private @Nullable ZstdInputStreamNoFinalizer stream;

    ZstdDecoder(Window in) {
        this.in = in;
    }

    @Override
    public boolean next(Decoded out) throws IOException {
        try {
            if (stream != null) {
                int count =
                        stream.read(out.reserve(ZstdFrame.MAX_BLOCK_BYTES), out.offset(), ZstdFrame.MAX_BLOCK_BYTES);
                out.setLength(Math.max(count, 0));
                if (count < 0) {
                    release();
                }
            } else if (SkippableFrame.isAt(in)) {
                in.discard(SkippableFrame.length(in));
            } else if (in.startsWith(ZstdFraming.MAGIC)) {
                if (!readWholeFrame(out)) {
                    stream = new ZstdInputStreamNoFinalizer(new FrameBytes());
                }
            } else if (in.has(1)) {
                throw new Damage("there is no zstd header");
            } else {
                return false;
            }
            return true;
        } catch (ZstdException | ZstdIOException malformed) {
            throw new Damage("zstd says \"" + malformed.getMessage() + "\"", malformed);
        }
    }

    private boolean readWholeFrame(Decoded out) throws IOException {
        ZstdFrame frame = new ZstdFrame();
        int length = frame.nextPart(in, 0);
        if (frame.rawLength() == ZstdFrame.UNKNOWN || frame.rawLength() > Framing.MAX_BLOCK_BYTES) {
            return false;
        }
        while (!frame.ended()) {
            length += frame.nextPart(in, length);
            if (length > Framing.MAX_BLOCK_BYTES) {
                return false;
            }
        }
        in.require(length);
        int rawLength = (int) frame.rawLength();
        if (rawLength > (long) frame.blocks() * ZstdFrame.MAX_BLOCK_BYTES) {
            throw new Damage("a zstd frame declares more than its blocks can hold");
        }
        // No context outlives a frame, because Hadoop's shuffle does not close its streams.
        try (ZstdDecompressCtx context = new ZstdDecompressCtx()) {
            byte[] target = out.reserve(rawLength);
            out.setLength(
                    context.decompressByteArray(target, out.offset(), rawLength, in.array(), in.offset(), length));
        }
        in.advance(length);
        return true;
    }

    @Override
    public boolean betweenBlocks() {
        return stream == null;
    }

    @Override
    public void release() {
        if (stream != null) {
            try {
                stream.close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            stream = null;
        }
    }

    /** The stored bytes of the frame at the cursor, and no more. */
    private final class FrameBytes extends InputStream {
        private final ZstdFrame frame = new ZstdFrame();
        private int leftInPart;

        @Override
        public int read(byte[] array, int offset, int length) throws IOException {
            if (leftInPart == 0) {
                if (frame.ended()) {
                    return -1;
                }
                leftInPart = frame.nextPart(in, 0);
                in.require(leftInPart);
            }
            int count = Math.min(length, leftInPart);
            System.arraycopy(in.array(), in.offset(), array, offset, count);
            in.advance(count);
            leftInPart -= count;
            return count;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }
    }
}
