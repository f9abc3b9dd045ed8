package io.millrace.tuning.merge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.tuning.sort.KeyOrder;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.Lz4Codec;
import org.apache.hadoop.mapred.IFile;
import org.apache.hadoop.util.ReflectionUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Segments come from Hadoop's writer, and the oracle is a stable sort. */
class LoserTreeTest {
    private static final Configuration CONF = new Configuration(false);

    private record Entry(long key, int serial) {}

    @Property(tries = 150, seed = "6")
    void mergesAsAStableSortWould(@ForAll long seed, @ForAll @IntRange(max = 40) int sources) throws IOException {
        Random random = new Random(seed);
        // The largest long has the prefix that also marks a source's end.
        long[] keys = {Long.MIN_VALUE, -1, 0, 1, random.nextLong(), random.nextLong(), Long.MAX_VALUE};
        Path folder = Files.createTempDirectory("segments");
        List<Entry> expected = new ArrayList<>();
        List<SegmentReader> readers = new ArrayList<>();
        for (int source = 0; source < sources; source++) {
            List<Entry> entries = new ArrayList<>();
            for (int left = random.nextInt(12); left > 0; left--) {
                entries.add(new Entry(keys[random.nextInt(keys.length)], expected.size() + entries.size()));
            }
            entries.sort(Comparator.comparingLong(Entry::key));
            expected.addAll(entries);
            Segment segment = write(folder.resolve("segment"), entries);
            readers.add(new SegmentReader(segment, null, CONF));
            Files.delete(segment.file().toPath());
        }
        Files.delete(folder);
        expected.sort(Comparator.comparingLong(Entry::key));

        assertThat(read(new LoserTree(readers, longOrder()))).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void holdsOneLargeValueHoweverWideTheMerge(boolean compressed, @TempDir Path folder) throws IOException {
        int buffer = SegmentReader.BUFFER_BYTES;
        int[] sizes = {0, 9, buffer - 13, buffer - 12, buffer - 11, buffer + 1, 3 * buffer, 5 * buffer};
        CompressionCodec codec = compressed ? ReflectionUtils.newInstance(Lz4Codec.class, CONF) : null;
        Random random = new Random(1);
        List<Map.Entry<Long, BytesWritable>> expected = new ArrayList<>();
        List<SegmentReader> readers = new ArrayList<>();
        for (int source = 0; source < 8; source++) {
            Path file = folder.resolve("segment" + source);
            try (FSDataOutputStream out = new FSDataOutputStream(Files.newOutputStream(file), null)) {
                IFile.Writer<LongWritable, BytesWritable> writer =
                        new IFile.Writer<>(CONF, out, LongWritable.class, BytesWritable.class, codec, null);
                for (long key : random.longs(12, 0, 5).sorted().toArray()) {
                    byte[] value = new byte[sizes[random.nextInt(sizes.length)]];
                    random.nextBytes(value);
                    writer.append(new LongWritable(key), new BytesWritable(value));
                    expected.add(Map.entry(key, new BytesWritable(value)));
                }
                writer.close();
                Segment segment = new Segment(file.toFile(), 0, writer.getRawLength(), writer.getCompressedLength());
                readers.add(new SegmentReader(segment, codec, CONF));
            }
        }
        expected.sort(Map.Entry.comparingByKey());

        RawRecords records = new RawRecords(new LoserTree(readers, longOrder()), 1);
        BytesWritable value = new BytesWritable();
        for (Map.Entry<Long, BytesWritable> entry : expected) {
            assertThat(records.next()).isTrue();
            assertThat(records.getKey().readLong()).isEqualTo(entry.getKey());
            value.readFields(records.getValue());
            assertThat(value.compareTo(entry.getValue())).isZero();
            assertThat(readers)
                    .filteredOn(reader -> reader.bytes().length > buffer)
                    .hasSizeLessThan(2);
        }
        assertThat(records.next()).isFalse();
    }

    @Test
    void refusesASegmentWithAnyByteChanged(@TempDir Path folder) throws IOException {
        Segment segment = write(folder.resolve("segment"), List.of(new Entry(1, 2), new Entry(3, 4)));
        byte[] sound = Files.readAllBytes(segment.file().toPath());
        for (int bit = 0; bit < sound.length * 8; bit++) {
            byte[] damaged = sound.clone();
            damaged[bit / 8] ^= (byte) (1 << (bit % 8));
            Files.write(segment.file().toPath(), damaged);
            assertUnreadable(segment);
        }
    }

    @Test
    void refusesASegmentCutAnywhere(@TempDir Path folder) throws IOException {
        Segment segment = write(folder.resolve("segment"), List.of(new Entry(1, 2), new Entry(3, 4)));
        byte[] sound = Files.readAllBytes(segment.file().toPath());
        for (int length = 0; length < sound.length; length++) {
            Files.write(segment.file().toPath(), Arrays.copyOf(sound, length));
            assertUnreadable(segment);
        }
    }

    @Test
    void progressFollowsTheBytesRead(@TempDir Path folder) throws IOException {
        Segment segment = write(
                folder.resolve("segment"),
                IntStream.range(0, 100_000).mapToObj(key -> new Entry(key, 0)).toList());
        RawRecords records = new RawRecords(new SegmentReader(segment, null, CONF), segment.rawLength());
        for (int read = 1; records.next(); read++) {
            if (read % 10_000 == 0) {
                assertThat(records.getProgress().getProgress()).isBetween(read / 1e5f - 0.02f, read / 1e5f);
            }
        }
        assertThat(records.getProgress().getProgress()).isEqualTo(1);
        assertThat(records.next()).isFalse();
    }

    private static void assertUnreadable(Segment segment) {
        assertThatThrownBy(() -> segment.verify(CONF, new byte[7], () -> {}))
                .isInstanceOf(IOException.class)
                .hasMessageContaining(segment.file().toString());
        assertThatThrownBy(() -> {
                    try (SegmentReader reader = new SegmentReader(segment, null, CONF)) {
                        while (reader.next()) {
                            assertThat(reader.keyLength()).isNotNegative();
                        }
                    }
                })
                .isInstanceOf(IOException.class)
                .hasMessageContaining(segment.file().toString());
    }

    private static KeyOrder longOrder() {
        return KeyOrder.of(LongWritable.class, WritableComparator.get(LongWritable.class));
    }

    private static Segment write(Path file, List<Entry> entries) throws IOException {
        try (FSDataOutputStream out =
                new FSDataOutputStream(new BufferedOutputStream(Files.newOutputStream(file)), null)) {
            IFile.Writer<LongWritable, IntWritable> writer =
                    new IFile.Writer<>(CONF, out, LongWritable.class, IntWritable.class, null, null);
            for (Entry entry : entries) {
                writer.append(new LongWritable(entry.key()), new IntWritable(entry.serial()));
            }
            writer.close();
            return new Segment(file.toFile(), 0, writer.getRawLength(), writer.getCompressedLength());
        }
    }

    private static List<Entry> read(SortedRecords sorted) throws IOException {
        List<Entry> entries = new ArrayList<>();
        RawRecords records = new RawRecords(sorted, 1);
        while (records.next()) {
            entries.add(
                    new Entry(records.getKey().readLong(), records.getValue().readInt()));
        }
        return entries;
    }
}
