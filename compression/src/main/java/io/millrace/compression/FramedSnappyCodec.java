package io.millrace.compression;

import java.io.OutputStream;

/** Reads and writes {@code .sz} files, in Snappy's standard framing. Such a file goes whole to its first split. */
public final class FramedSnappyCodec extends BlockCodec {
    public FramedSnappyCodec() {}

    @Override
    public String getDefaultExtension() {
        return ".sz";
    }

    @Override
    Framing framing() {
        return new HadoopFraming(new SnappyChunks());
    }

    @Override
    BlockOutputStream compress(OutputStream out) {
        int most = SnappyFrames.MAX_RAW_BYTES;
        return new BlockOutputStream(out, blockBytes(most, most), SnappyFrames::encoder);
    }
}
