package io.millrace.formats.parquet.write;

import com.github.luben.zstd.Zstd;
import io.millrace.compression.Lz4Library;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.FileCodec;
import java.io.IOException;
import java.util.zip.GZIPOutputStream;
import net.jpountz.lz4.LZ4Compressor;
import org.apache.parquet.format.CompressionCodec;
import org.xerial.snappy.Snappy;

/** Compresses a page in one call. Only the chosen codec's library is loaded. */
record PageCompressor(FileCodec choice) {
    private static final int ZSTD_LEVEL = 3;

    static MillraceException noBzip2() {
        return new MillraceException(
                ErrorCode.INVALID_OPTION, "Parquet has no bzip2. Give --codec none, snappy, lz4, zstd or gzip.");
    }

    CompressionCodec codec() {
        return switch (choice) {
            case NONE -> CompressionCodec.UNCOMPRESSED;
            case SNAPPY -> CompressionCodec.SNAPPY;
            case LZ4 -> CompressionCodec.LZ4_RAW;
            case ZSTD -> CompressionCodec.ZSTD;
            case GZIP -> CompressionCodec.GZIP;
            case BZIP2 -> throw noBzip2();
        };
    }

    /** Fills {@code target}, which is empty and has no prefix. */
    void compress(byte[] page, int from, int length, ByteBuilder target) throws IOException {
        switch (choice) {
            case NONE -> target.write(page, from, length);
            case SNAPPY ->
                target.endAt(
                        Snappy.compress(page, from, length, target.reserve(Snappy.maxCompressedLength(length)), 0));
            case LZ4 -> {
                LZ4Compressor lz4 = Lz4Library.FACTORY.fastCompressor();
                target.endAt(lz4.compress(page, from, length, target.reserve(lz4.maxCompressedLength(length)), 0));
            }
            case ZSTD -> {
                byte[] out = target.reserve(Zstd.compressBound(length));
                target.endAt((int) Zstd.compressByteArray(out, 0, out.length, page, from, length, ZSTD_LEVEL));
            }
            case GZIP -> {
                try (GZIPOutputStream gzip = new GZIPOutputStream(target, 8192)) {
                    gzip.write(page, from, length);
                }
            }
            case BZIP2 -> throw noBzip2();
        }
    }
}
