package io.millrace.compression;

import java.io.OutputStream;
import org.apache.hadoop.fs.CommonConfigurationKeys;

/** Writes and splits {@code .snappy} files in the framing of Hadoop's own codec. Also reads framed Snappy. */
public final class SplittableSnappyCodec extends BlockCodec {
    public SplittableSnappyCodec() {}

    @Override
    public String getDefaultExtension() {
        return ".snappy";
    }

    @Override
    Framing framing() {
        return new HadoopFraming(new SnappyChunks());
    }

    @Override
    BlockOutputStream compress(OutputStream out) {
        return compressAsHadoop(
                out, new SnappyChunks(), CommonConfigurationKeys.IO_COMPRESSION_CODEC_SNAPPY_BUFFERSIZE_KEY);
    }
}
