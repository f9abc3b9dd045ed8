package io.millrace.compression;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.GzipCodec;
import org.apache.hadoop.io.compress.Lz4Codec;
import org.apache.hadoop.io.compress.SnappyCodec;
import org.apache.hadoop.util.ReflectionUtils;

/** The four codecs, each with Hadoop's own for the suffix where that needs no native library. */
enum Format {
    SNAPPY(SplittableSnappyCodec.class, SnappyCodec.class),
    LZ4(SplittableLz4Codec.class, Lz4Codec.class),
    ZSTD(SeekableZstdCodec.class, null),
    BGZF(BgzfCodec.class, GzipCodec.class);

    final Class<? extends BlockCodec> type;
    private final Class<? extends CompressionCodec> stockType;

    Format(Class<? extends BlockCodec> type, Class<? extends CompressionCodec> stockType) {
        this.type = type;
        this.stockType = stockType;
    }

    BlockCodec codec() {
        return ReflectionUtils.newInstance(type, new Configuration(false));
    }

    CompressionCodec stock(Configuration conf) {
        return ReflectionUtils.newInstance(stockType, conf);
    }

    String suffix() {
        return codec().getDefaultExtension();
    }

    byte[] compress(byte[] raw) throws IOException {
        return Bytes.compress(codec(), raw, raw.length);
    }

    byte[] compress(byte[] raw, int blockBytes) throws IOException {
        BlockCodec codec = codec();
        codec.getConf().setInt(SplittableCodecs.BLOCK_SIZE.key(), blockBytes);
        return Bytes.compress(codec, raw, raw.length);
    }

    /** What Hadoop's codec makes of writes of that size, with a buffer of that size. */
    byte[] compressWithStock(byte[] raw, int bufferBytes, int writeBytes) throws IOException {
        Configuration conf = new Configuration(false);
        conf.setInt("io.compression.codec" + suffix() + ".buffersize", bufferBytes);
        CompressionCodec stock = stock(conf);
        ByteArrayOutputStream stored = new ByteArrayOutputStream();
        // A pooled compressor would keep the buffer size of an earlier test.
        Bytes.write(stock.createOutputStream(stored, stock.createCompressor()), raw, writeBytes);
        return stored.toByteArray();
    }

    byte[] decompress(byte[] stored) throws IOException {
        return Bytes.decompress(codec(), stored);
    }
}
