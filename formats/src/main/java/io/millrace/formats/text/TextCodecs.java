package io.millrace.formats.text;

import io.millrace.compression.SplittableCodecs;
import io.millrace.formats.FileCodec;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Compresses text that is being written, always in a form that can be split. */
public final class TextCodecs {
    private TextCodecs() {}

    /** Closing the result finishes the compression and closes {@code out}. */
    public static OutputStream wrap(OutputStream out, FileCodec codec, Configuration conf) throws IOException {
        return codec == FileCodec.NONE
                ? out
                : SplittableCodecs.forFile(new Path("text" + suffix(codec)), conf)
                        .orElseThrow()
                        .createOutputStream(out);
    }

    /** What follows the format's own suffix in a file's name: empty, or a dot and some letters. */
    public static String suffix(FileCodec codec) {
        return switch (codec) {
            case NONE -> "";
            case SNAPPY -> ".snappy";
            case LZ4 -> ".lz4";
            case ZSTD -> ".zst";
            case GZIP -> ".gz";
            case BZIP2 -> ".bz2";
        };
    }
}
