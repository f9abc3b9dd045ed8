package io.millrace.compression;

import java.io.OutputStream;
import org.apache.hadoop.fs.CommonConfigurationKeys;

/** Writes {@code .zst} files in zstd's seekable format. Reads any zstd, and splits files that have many frames. */
public final class SeekableZstdCodec extends BlockCodec {
    /** Each frame starts with no history, which at this size costs little. */
    private static final int FRAME_BYTES = 4 << 20;

    public SeekableZstdCodec() {}

    @Override
    public String getDefaultExtension() {
        return ".zst";
    }

    @Override
    Framing framing() {
        return new ZstdFraming();
    }

    @Override
    BlockOutputStream compress(OutputStream out) {
        int level = getConf()
                .getInt(
                        CommonConfigurationKeys.IO_COMPRESSION_CODEC_ZSTD_LEVEL_KEY,
                        CommonConfigurationKeys.IO_COMPRESSION_CODEC_ZSTD_LEVEL_DEFAULT);
        return new BlockOutputStream(
                out, blockBytes(FRAME_BYTES, Framing.MAX_BLOCK_BYTES), () -> new SeekableZstdEncoder(level));
    }
}
