package io.millrace.compression;

import io.millrace.core.LocalChecksums;
import io.millrace.core.Setting;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeys;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.io.compress.SplittableCompressionCodec;

/** Opts a job in to Millrace's codecs, and finds the codec for a file. */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know Javadoc's @hidden.
public final class SplittableCodecs {
    /**
     * The most raw bytes in a block that a codec writes. A format's own limit still holds.
     *
     * @hidden
     */
    public static final Setting BLOCK_SIZE = new Setting("millrace.compression.block-size", 1, 8 << 20);

    private static final String CODECS_KEY = CommonConfigurationKeys.IO_COMPRESSION_CODECS_KEY;

    private SplittableCodecs() {}

    /** Makes these the codecs of their suffixes. Other codecs that the configuration lists stay. */
    public static void register(Configuration conf) {
        Set<String> names = new LinkedHashSet<>(conf.getTrimmedStringCollection(CODECS_KEY));
        for (Class<?> codec : List.of(
                SplittableSnappyCodec.class,
                FramedSnappyCodec.class,
                SplittableLz4Codec.class,
                SeekableZstdCodec.class,
                BgzfCodec.class)) {
            // The last codec with a suffix wins.
            names.remove(codec.getName());
            names.add(codec.getName());
        }
        conf.set(CODECS_KEY, String.join(",", names));
    }

    /**
     * The codec for a file's suffix, registered or not: ours where we have one, else Hadoop's or one that the
     * configuration lists. One of ours names this file in its errors.
     */
    public static Optional<CompressionCodec> forFile(Path file, Configuration conf) {
        String name = file.getName();
        String suffix = name.substring(Math.max(0, name.lastIndexOf('.')));
        BlockCodec ours = switch (suffix) {
            case ".snappy" -> new SplittableSnappyCodec();
            case ".sz" -> new FramedSnappyCodec();
            case ".lz4" -> new SplittableLz4Codec();
            case ".zst", ".zstd" -> new SeekableZstdCodec();
            case ".gz", ".bgz" -> new BgzfCodec();
            default -> null;
        };
        if (ours != null) {
            ours.setConf(conf);
            ours.setFile(file);
            return Optional.of(ours);
        }
        // Hadoop's factory loads every codec, which a plain file should not pay for.
        if (suffix.equals(".bz2") || suffix.equals(".deflate") || conf.get(CODECS_KEY) != null) {
            return Optional.ofNullable(new CompressionCodecFactory(conf).getCodec(file));
        }
        return Optional.empty();
    }

    /** Whether several tasks can share the file. For our codecs, its first block decides. */
    public static boolean isSplittable(FileStatus file, Configuration conf) throws IOException {
        Optional<CompressionCodec> codec = forFile(file.getPath(), conf);
        if (codec.isEmpty()) {
            return true;
        }
        if (!(codec.get() instanceof BlockCodec ours)) {
            return codec.get() instanceof SplittableCompressionCodec;
        }
        try (FSDataInputStream in =
                LocalChecksums.bypassedFor(file.getPath(), conf).open(file.getPath())) {
            Window window = Window.seekable(in);
            return new StartFinder(window, Framing.byContent(window, ours.framing())).isSplittable();
        }
    }
}
