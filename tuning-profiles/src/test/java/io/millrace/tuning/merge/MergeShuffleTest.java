package io.millrace.tuning.merge;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.compression.SeekableZstdCodec;
import io.millrace.tuning.MergeShuffle;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.DefaultCodec;
import org.apache.hadoop.io.compress.Lz4Codec;
import org.apache.hadoop.io.compress.SnappyCodec;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.mapred.ShuffleConsumerPlugin;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.task.reduce.Shuffle;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class MergeShuffleTest {
    private static final List<TaskCounter> SHARED_COUNTERS = List.of(
            TaskCounter.REDUCE_INPUT_GROUPS,
            TaskCounter.REDUCE_INPUT_RECORDS,
            TaskCounter.REDUCE_OUTPUT_RECORDS,
            TaskCounter.REDUCE_SHUFFLE_BYTES,
            TaskCounter.SHUFFLED_MAPS,
            TaskCounter.MERGED_MAP_OUTPUTS,
            TaskCounter.FAILED_SHUFFLE);
    private static final List<Class<? extends CompressionCodec>> CODECS =
            List.of(DefaultCodec.class, SeekableZstdCodec.class, SnappyCodec.class, Lz4Codec.class);

    @TempDir
    Path folder;

    /** The low bits of the seed pick the API, the comparators and the budget, so that every combination occurs. */
    @ParameterizedTest
    @MethodSource("seeds")
    void givesReducersWhatHadoopsShuffleDoes(int seed) throws Exception {
        SplittableRandom random = new SplittableRandom(seed);
        JobConf job = ShuffleJob.configure(1 + random.nextInt(7), 1 + random.nextInt(4), (seed & 1) == 0, folder);
        job.setLong(ShuffleJob.SEED, random.nextLong());
        job.setInt(ShuffleJob.RECORDS, random.nextInt(3000));
        if ((seed & 2) != 0) {
            job.setOutputKeyComparatorClass(Descending.class);
        }
        if ((seed & 4) != 0) {
            job.setOutputValueGroupingComparator(FirstLetter.class);
        }
        if (seed % 3 != 0) {
            job.setMapOutputCompressorClass(CODECS.get(seed / 3 % CODECS.size()));
        }
        ShuffleJob.Result stock = ShuffleJob.run(job, Shuffle.class, folder.resolve("stock"));
        if ((seed & 8) != 0) {
            job.setLong(MRJobConfig.REDUCE_MEMORY_TOTAL_BYTES, 1);
        }
        ShuffleJob.Result ours = ShuffleJob.run(job, MergeShuffle.class, folder.resolve("ours"));

        assertSame(ours, stock);
        if ((seed & 4) == 0) {
            assertThat(ours.groups())
                    .allSatisfy(group -> assertThat(mapsOf(group)).isSorted());
        }
    }

    static IntStream seeds() {
        return IntStream.range(0, 16);
    }

    @Test
    void mergesManyMapsInPassesAndLeavesNoFile() throws Exception {
        JobConf job = ShuffleJob.configure(30, 1, true, folder);
        ShuffleJob.Result wide = ShuffleJob.run(job, MergeShuffle.class, folder.resolve("wide"));
        job.setLong(MRJobConfig.REDUCE_MEMORY_TOTAL_BYTES, 5L * SegmentReader.BUFFER_BYTES);
        ShuffleJob.Result narrow = ShuffleJob.run(job, MergeShuffle.class, folder.resolve("narrow"));

        assertThat(narrow.groups()).isNotEmpty().isEqualTo(wide.groups());
        long records = count(wide, TaskCounter.MAP_OUTPUT_RECORDS);
        assertThat(count(wide, TaskCounter.SPILLED_RECORDS)).isEqualTo(records);
        assertThat(count(narrow, TaskCounter.SPILLED_RECORDS)).isBetween(2 * records, 3 * records);
        try (Stream<Path> files = Files.walk(folder.resolve("tmp"))) {
            assertThat(files.filter(file -> file.toString().contains("-merge-")))
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void finishesWithoutRecords(int maps) throws Exception {
        JobConf job = ShuffleJob.configure(maps, 2, true, folder);
        job.setInt(ShuffleJob.RECORDS, 0);

        ShuffleJob.Result ours = ShuffleJob.run(job, MergeShuffle.class, folder.resolve("ours"));

        assertThat(ours.succeeded()).isTrue();
        assertThat(ours.groups()).isEmpty();
    }

    @Test
    void leavesEncryptedMapOutputToHadoop() throws Exception {
        JobConf job = ShuffleJob.configure(3, 2, true, folder);
        job.setBoolean(MRJobConfig.MR_ENCRYPTED_INTERMEDIATE_DATA, true);

        assertThat(MergeShuffle.whyStock(job)).hasValue("the job encrypts its map output");
        assertSame(
                ShuffleJob.run(job, MergeShuffle.class, folder.resolve("ours")),
                ShuffleJob.run(job, Shuffle.class, folder.resolve("stock")));
    }

    @Test
    void aDamagedSegmentFailsTheJobBeforeTheReducerStarts() throws Exception {
        JobConf job = ShuffleJob.configure(2, 1, true, folder);
        job.setInt(ShuffleJob.RECORDS, 5000);

        ShuffleJob.Result ours = ShuffleJob.run(job, Damaging.class, folder.resolve("ours"));

        assertThat(ours.succeeded()).isFalse();
        assertThat(Damaging.failure).contains("Checksum", "file.out");
    }

    private static void assertSame(ShuffleJob.Result ours, ShuffleJob.Result stock) {
        assertThat(stock.succeeded()).isTrue();
        assertThat(ours.succeeded()).isTrue();
        assertThat(stock.groups()).isNotEmpty();
        // Hadoop leaves the order of equal keys open, so keys are compared in order and lines as sets.
        assertThat(keysOf(ours)).isEqualTo(keysOf(stock));
        assertThat(sortedLines(ours)).isEqualTo(sortedLines(stock));
        for (TaskCounter counter : SHARED_COUNTERS) {
            assertThat(count(ours, counter)).as(counter.name()).isEqualTo(count(stock, counter));
        }
    }

    private static List<List<String>> keysOf(ShuffleJob.Result result) {
        return result.groups().stream()
                .map(group -> group.stream()
                        .map(line -> line.substring(0, line.indexOf(' ')))
                        .toList())
                .toList();
    }

    private static List<List<String>> sortedLines(ShuffleJob.Result result) {
        return result.groups().stream()
                .map(group -> group.stream().sorted().toList())
                .toList();
    }

    private static List<String> mapsOf(List<String> group) {
        return group.stream()
                .map(line -> line.substring(line.indexOf(' '), line.indexOf(':')))
                .toList();
    }

    private static long count(ShuffleJob.Result result, TaskCounter counter) {
        return result.counters().findCounter(counter).getValue();
    }

    public static final class Descending extends Text.Comparator {
        @Override
        public int compare(byte[] a, int aStart, int aLength, byte[] b, int bStart, int bLength) {
            return super.compare(b, bStart, bLength, a, aStart, aLength);
        }
    }

    /** Like some users' comparators it ignores the offsets, which are 0 after Hadoop's merge of files. */
    public static final class FirstLetter extends Text.Comparator {
        @Override
        public int compare(byte[] a, int aStart, int aLength, byte[] b, int bStart, int bLength) {
            return a[1] - b[1];
        }

        @Override
        public int compare(Object a, Object b) {
            return ((Text) a).charAt(0) - ((Text) b).charAt(0);
        }
    }

    /** Changes a byte near the end of a map's output, and keeps what the shuffle then throws. */
    public static final class Damaging<K, V> implements ShuffleConsumerPlugin<K, V> {
        static volatile String failure;

        private final MergeShuffle<K, V> shuffle = new MergeShuffle<>();
        private Context<K, V> context;

        @Override
        public void init(Context<K, V> context) {
            this.context = context;
            shuffle.init(context);
        }

        @Override
        public RawKeyValueIterator run() throws IOException, InterruptedException {
            String output = context.getLocalMapFiles()
                    .values()
                    .iterator()
                    .next()
                    .getOutputFile()
                    .toUri()
                    .getPath();
            try (RandomAccessFile file = new RandomAccessFile(output, "rw")) {
                file.seek(file.length() - 10);
                file.write('!');
            }
            try {
                return shuffle.run();
            } catch (IOException e) {
                failure = e.getMessage();
                throw e;
            }
        }

        @Override
        public void close() {
            shuffle.close();
        }
    }
}
