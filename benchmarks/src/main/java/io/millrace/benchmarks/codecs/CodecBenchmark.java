package io.millrace.benchmarks.codecs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.compression.BgzfCodec;
import io.millrace.compression.SeekableZstdCodec;
import io.millrace.compression.SplittableCodecs;
import io.millrace.compression.SplittableLz4Codec;
import io.millrace.compression.SplittableSnappyCodec;
import io.trino.tpch.LineItem;
import io.trino.tpch.LineItemGenerator;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.BZip2Codec;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.Lz4Codec;
import org.apache.hadoop.io.compress.SnappyCodec;
import org.apache.hadoop.io.compress.SplittableCompressionCodec;
import org.apache.hadoop.io.compress.SplittableCompressionCodec.READ_MODE;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.LineRecordReader;
import org.apache.hadoop.util.ReflectionUtils;

/** {@code bin/benchmark codecs}. Every figure is a ratio of two measurements from this run, on one thread. */
public final class CodecBenchmark {
    private static final int SAMPLE_BYTES = 24 << 20;
    private static final int SPLIT_BYTES = 128_000_000;
    private static final int STARTS = 16;
    private static final int LARGE_CALL_BYTES = 4 << 20;
    private static final int SMALL_CALL_BYTES = 64 << 10;

    private final Configuration conf = new Configuration();
    private final byte[] text = lineItems();
    private final byte[] buffer = new byte[2 * LARGE_CALL_BYTES];
    private final Path folder;

    private CodecBenchmark(Path folder) {
        this.folder = folder;
        SplittableCodecs.register(conf);
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory("millrace-codecs");
        try {
            new CodecBenchmark(folder).run();
        } finally {
            FileUtil.fullyDelete(folder.toFile());
        }
    }

    private void run() throws IOException, InterruptedException {
        print(
                "%d MB of TPC-H lineitem as text; CPU time of one thread on %s",
                text.length / 1_000_000, System.getProperty("os.arch"));
        measure(
                SplittableSnappyCodec.class,
                Library.snappy(),
                Map.of("Hadoop's SnappyCodec", stockSize(SnappyCodec.class)));
        measure(SplittableLz4Codec.class, Library.lz4(), Map.of("Hadoop's Lz4Codec", stockSize(Lz4Codec.class)));
        measure(SeekableZstdCodec.class, Library.zstd(), toolSizes("zstd -3"));
        measure(BgzfCodec.class, Library.zlib(), toolSizes("bgzip -l6", "gzip -6"));
        compareLineScans();
    }

    private void measure(Class<? extends SplittableCompressionCodec> type, Library library, Map<String, Long> sizes)
            throws IOException {
        SplittableCompressionCodec codec = ReflectionUtils.newInstance(type, conf);
        byte[] stored = compress(codec, text.length);
        print("%n%s: ratio %.2f", type.getSimpleName(), (double) text.length / stored.length);
        sizes.forEach((writer, size) -> print("  size:  %.1f%% of %s", 100.0 * stored.length / size, writer));

        List<byte[]> blocks = new ArrayList<>();
        library.compressAll(text, buffer, length -> blocks.add(Arrays.copyOf(buffer, length)));
        printSpeeds(
                "write",
                CpuRace.seconds(
                        () -> library.compressAll(text, buffer, length -> {}),
                        () -> write(codec, OutputStream.nullOutputStream(), text.length, LARGE_CALL_BYTES),
                        () -> write(codec, OutputStream.nullOutputStream(), text.length, SMALL_CALL_BYTES)));
        printSpeeds(
                "read",
                CpuRace.seconds(
                        () -> library.decompressAll(blocks, buffer),
                        () -> drain(codec.createInputStream(new ByteArrayInputStream(stored)), LARGE_CALL_BYTES),
                        () -> drain(codec.createInputStream(new ByteArrayInputStream(stored)), SMALL_CALL_BYTES)));
        measureStarts(codec, stored);
    }

    private void printSpeeds(String what, double[] seconds) {
        print(
                "  %-6s %.1f%% of the library's %.0f MB/s in calls of 4 MiB; %.1f%% (%.0f MB/s) in calls of 64 KiB",
                what + ":",
                100 * seconds[0] / seconds[1],
                text.length / 1e6 / seconds[0],
                100 * seconds[0] / seconds[2],
                text.length / 1e6 / seconds[2]);
    }

    private void measureStarts(SplittableCompressionCodec codec, byte[] stored) throws IOException {
        Path file = Files.createFile(folder.resolve("split" + codec.getDefaultExtension()));
        while (Files.size(file) < SPLIT_BYTES) {
            Files.write(file, stored, StandardOpenOption.APPEND);
        }
        long length = Files.size(file);
        FileSystem local = FileSystem.getLocal(conf);
        double[] seconds = CpuRace.seconds(
                () -> drain(codec.createInputStream(local.open(hadoopPath(file))), LARGE_CALL_BYTES), () -> {
                    try (FSDataInputStream in = local.open(hadoopPath(file))) {
                        for (long start :
                                new Random(1).longs(STARTS, 1, length / 2).toArray()) {
                            if (codec.createInputStream(in, null, start, length, READ_MODE.BYBLOCK)
                                            .getPos()
                                    > length) {
                                throw new IOException("No block was found after byte " + start + " of " + file);
                            }
                        }
                    }
                });
        double splitSeconds = seconds[0] * SPLIT_BYTES / length;
        double startSeconds = seconds[1] / STARTS;
        print(
                "  start: %.2f%% of reading 128 MB of the file (%.2f ms, %.0f ms)",
                100 * startSeconds / splitSeconds, 1e3 * startSeconds, 1e3 * splitSeconds);
        Files.delete(file);
    }

    private void compareLineScans() throws IOException {
        // Hadoop's bzip2 is too slow for the whole sample.
        int bzip2Bytes = text.length / 4;
        Path lz4 = Files.write(folder.resolve("lines.lz4"), compress(new SplittableLz4Codec(), text.length));
        CompressionCodec bzip2Codec = ReflectionUtils.newInstance(BZip2Codec.class, conf);
        Path bzip2 = Files.write(folder.resolve("lines.bz2"), compress(bzip2Codec, bzip2Bytes));
        double[] seconds = CpuRace.seconds(() -> scanLines(lz4), () -> scanLines(bzip2));
        double lz4Speed = text.length / 1e6 / seconds[0];
        double bzip2Speed = bzip2Bytes / 1e6 / seconds[1];
        print(
                "%nLines through Hadoop's LineRecordReader: LZ4 is %.1fx as fast as bzip2 (%.0f MB/s, %.1f MB/s; its"
                        + " ratio is %.2f)",
                lz4Speed / bzip2Speed, lz4Speed, bzip2Speed, (double) bzip2Bytes / Files.size(bzip2));
    }

    private void scanLines(Path file) throws IOException {
        FileSplit split = new FileSplit(hadoopPath(file), 0, Files.size(file), new String[0]);
        try (LineRecordReader reader = new LineRecordReader(conf, split)) {
            LongWritable offset = new LongWritable();
            Text line = new Text();
            while (reader.next(offset, line)) {}
        }
    }

    private byte[] compress(CompressionCodec codec, int length) throws IOException {
        ByteArrayOutputStream stored = new ByteArrayOutputStream();
        // Hadoop's codecs fill their blocks only from small writes, such as lines.
        write(codec, stored, length, 128);
        return stored.toByteArray();
    }

    private void write(CompressionCodec codec, OutputStream target, int length, int callBytes) throws IOException {
        try (OutputStream out = codec.createOutputStream(target)) {
            for (int from = 0; from < length; from += callBytes) {
                out.write(text, from, Math.min(callBytes, length - from));
            }
        }
    }

    private void drain(InputStream in, int callBytes) throws IOException {
        try (in) {
            while (in.read(buffer, 0, callBytes) >= 0) {}
        }
    }

    private long stockSize(Class<? extends CompressionCodec> type) throws IOException {
        return compress(ReflectionUtils.newInstance(type, conf), text.length).length;
    }

    private Map<String, Long> toolSizes(String... commands) throws IOException, InterruptedException {
        Path input = Files.write(folder.resolve("lineitem.txt"), text);
        Map<String, Long> sizes = new LinkedHashMap<>();
        for (String command : commands) {
            Process tool;
            try {
                tool = new ProcessBuilder(command.split(" ", -1))
                        .redirectInput(input.toFile())
                        .start();
            } catch (IOException notInstalled) {
                System.err.println("No comparison with " + command + ": " + notInstalled.getMessage());
                continue;
            }
            sizes.put(command, tool.getInputStream().transferTo(OutputStream.nullOutputStream()));
            if (tool.waitFor() != 0) {
                throw new IOException(command + " failed");
            }
        }
        return sizes;
    }

    private static byte[] lineItems() {
        ByteArrayOutputStream lines = new ByteArrayOutputStream();
        for (Iterator<LineItem> items = new LineItemGenerator(1, 1, 1).iterator(); lines.size() < SAMPLE_BYTES; ) {
            lines.writeBytes((items.next().toLine() + "\n").getBytes(UTF_8));
        }
        return Arrays.copyOf(lines.toByteArray(), SAMPLE_BYTES);
    }

    private static org.apache.hadoop.fs.Path hadoopPath(Path file) {
        return new org.apache.hadoop.fs.Path(file.toUri());
    }

    private static void print(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }
}
