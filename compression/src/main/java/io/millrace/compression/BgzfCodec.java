package io.millrace.compression;

import java.io.OutputStream;
import org.apache.hadoop.io.compress.zlib.ZlibCompressor.CompressionLevel;

/** Writes and splits {@code .gz} files as BGZF, which is gzip in small members. Also reads any other gzip. */
public final class BgzfCodec extends BlockCodec {
    private static final String LEVEL_KEY = "zlib.compress.level";

    public BgzfCodec() {}

    @Override
    public String getDefaultExtension() {
        return ".gz";
    }

    @Override
    Framing framing() {
        return new GzipFraming();
    }

    @Override
    BlockOutputStream compress(OutputStream out) {
        CompressionLevel named = getConf().getEnum(LEVEL_KEY, CompressionLevel.DEFAULT_COMPRESSION);
        // Hadoop names the levels 0 to 9 in order, and keeps their numbers to itself.
        int level = named == CompressionLevel.DEFAULT_COMPRESSION ? -1 : named.ordinal();
        int most = BgzfEncoder.MAX_RAW_BYTES;
        return new BlockOutputStream(out, blockBytes(most, most), () -> new BgzfEncoder(level));
    }
}
