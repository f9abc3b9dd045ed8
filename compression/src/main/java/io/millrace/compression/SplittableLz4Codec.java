package io.millrace.compression;

import java.io.OutputStream;
import org.apache.hadoop.fs.CommonConfigurationKeys;

/** Writes and splits {@code .lz4} files in the framing of Hadoop's own codec. Also reads standard LZ4 frames. */
public final class SplittableLz4Codec extends BlockCodec {
    public SplittableLz4Codec() {}

    @Override
    public String getDefaultExtension() {
        return ".lz4";
    }

    @Override
    Framing framing() {
        return new HadoopFraming(new Lz4Chunks());
    }

    @Override
    BlockOutputStream compress(OutputStream out) {
        boolean high = getConf().getBoolean(CommonConfigurationKeys.IO_COMPRESSION_CODEC_LZ4_USELZ4HC_KEY, false);
        return compressAsHadoop(
                out,
                new Lz4Chunks(high ? Lz4Chunks.Effort.HIGH : Lz4Chunks.Effort.FAST),
                CommonConfigurationKeys.IO_COMPRESSION_CODEC_LZ4_BUFFERSIZE_KEY);
    }
}
