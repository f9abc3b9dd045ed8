package io.millrace.tuning.sort;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.tuning.sort.MapSide.Row;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.io.serializer.JavaSerialization;
import org.apache.hadoop.io.serializer.WritableSerialization;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CollectorTest {
    private static final IntWritable ONE = new IntWritable(1);

    @TempDir
    Path directory;

    @Test
    void writesHadoopsFileByteForByteWhenKeysAreUnique() throws Exception {
        JobConf job = MapSide.job(LongWritable.class, Text.class, 1);
        job.setNumReduceTasks(5);
        List<MapSide> maps = List.of(MapSide.stock(job, directory), MapSide.ours(job, directory));
        for (MapSide map : maps) {
            for (int i = 0; i < 20_000; i++) {
                map.collector.collect(new LongWritable(i * 0x9E3779B97F4A7C15L), new Text("v".repeat(i % 300)), i % 4);
            }
            map.finish();
        }
        assertThat(maps.get(1).outputFile()).hasSameBinaryContentAs(maps.get(0).outputFile());
    }

    @Test
    void countsRepeatsInsteadOfSpillingThem() throws Exception {
        JobConf job = MapSide.job(Text.class, IntWritable.class, 1);
        job.set(MRJobConfig.COMBINE_CLASS_ATTR, Values.NewCombiner.class.getName());
        MapSide map = MapSide.ours(job, directory);
        for (int i = 0; i < 1_000_000; i++) {
            map.collector.collect(new Text("word" + i % 1000), ONE, 0);
        }
        assertThat(map.finish()).hasSize(1000).allMatch(row -> row.value().getInt(0) == 1000);
        assertThat(map.counter(SortCounter.SPILLS)).isZero();
        assertThat(map.counter(TaskCounter.COMBINE_INPUT_RECORDS)).isEqualTo(1_000_000);
    }

    @Test
    void keepsTiesInOrderWhileGroupingStopsAndStartsAgain() throws Exception {
        JobConf job = MapSide.job(IntWritable.class, IntWritable.class, 64);
        MapSide map = MapSide.ours(job, directory);
        List<Row> emitted = new ArrayList<>();
        for (int i = 0; i < 400_000; i++) {
            IntWritable key = new IntWritable(i > 20_000 && i < 60_000 ? i : i % 100);
            map.collector.collect(key, new IntWritable(i / 1000), 0);
            emitted.add(Row.of(0, key, new IntWritable(i / 1000)));
        }
        emitted.sort(AgainstHadoopTest.order(job.getOutputKeyComparator()));
        AgainstHadoopTest.assertSame(map.finish(), emitted, Row::equals);
        // The unique keys stopped the grouping after 20,000 repeats, and it resumed for the last.
        assertThat(map.counter(SortCounter.GROUPED_RECORDS)).isBetween(50_000L, 150_000L);
    }

    @Test
    void readsKeysWithoutARawComparatorFarLessThanHadoop() throws Exception {
        JobConf job = Keys.PAIR.job(IntWritable.class, 16);
        List<Long> reads = new ArrayList<>();
        for (MapSide map : List.of(MapSide.stock(job, directory), MapSide.ours(job, directory))) {
            long before = Keys.Pair.READS.get();
            for (int i = 0; i < 20_000; i++) {
                map.collector.collect(Keys.PAIR.key(i), ONE, 0);
            }
            map.finish();
            reads.add(Keys.Pair.READS.get() - before);
        }
        assertThat(reads.get(1)).isLessThan(reads.get(0) / 4);
    }

    /** Some programs never call two keys equal, so that each record gets a call of reduce. */
    static final class NeverEqual extends WritableComparator {
        static final AtomicLong CALLS = new AtomicLong();

        @Override
        public int compare(byte[] a, int aStart, int aLength, byte[] b, int bStart, int bLength) {
            CALLS.incrementAndGet();
            return readInt(a, aStart) / 10_000 <= readInt(b, bStart) / 10_000 ? -1 : 1;
        }
    }

    @Test
    void sortsQuicklyUnderAComparatorThatNeverTies() throws Exception {
        JobConf job = MapSide.job(IntWritable.class, IntWritable.class, 16);
        job.setOutputKeyComparatorClass(NeverEqual.class);
        MapSide map = MapSide.ours(job, directory);
        for (int i = 0; i < 30_000; i++) {
            map.collector.collect(new IntWritable(i * 7 % 30_000), ONE, 0);
        }
        List<Integer> keys =
                map.finish().stream().map(row -> row.key().getInt(0)).toList();
        assertThat(Set.copyOf(keys)).hasSize(30_000);
        assertThat(keys.stream().map(key -> key / 10_000).toList()).isSorted();
        assertThat(NeverEqual.CALLS.get()).isLessThan(30_000 * 40);
    }

    @Test
    void usesTheJobsSerialisation() throws Exception {
        JobConf job = MapSide.job(IntWritable.class, String.class, 1);
        job.setStrings("io.serializations", WritableSerialization.class.getName(), JavaSerialization.class.getName());
        List<MapSide> maps = List.of(MapSide.stock(job, directory), MapSide.ours(job, directory));
        for (MapSide map : maps) {
            for (int i = 0; i < 1000; i++) {
                map.collector.collect(new IntWritable(-i), "value " + i, 0);
            }
        }
        assertThat(maps.get(1).finish()).hasSize(1000).isEqualTo(maps.get(0).finish());
    }

    @Test
    void takesRecordsFromManyThreadsAndKeepsEachOnesOrder() throws Exception {
        int threads = 4;
        int each = 30_000;
        MapSide map = MapSide.ours(MapSide.job(IntWritable.class, IntWritable.class, 1), directory);
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        List<Callable<Void>> emitters = IntStream.range(0, threads)
                .<Callable<Void>>mapToObj(thread -> () -> {
                    for (int i = 0; i < each; i++) {
                        map.collector.collect(new IntWritable(thread), new IntWritable(i), 0);
                    }
                    return null;
                })
                .toList();
        for (Future<Void> emitter : pool.invokeAll(emitters)) {
            emitter.get();
        }
        pool.shutdown();
        List<Row> expected = IntStream.range(0, threads * each)
                .mapToObj(i -> Row.of(0, new IntWritable(i / each), new IntWritable(i % each)))
                .toList();
        AgainstHadoopTest.assertSame(map.finish(), expected, Row::equals);
        assertThat(map.counter(TaskCounter.MAP_OUTPUT_RECORDS)).isEqualTo(expected.size());
    }

    @Test
    void keepsTheOrderOfThreadsThatTakeTurns() throws Exception {
        MapSide map = MapSide.ours(MapSide.job(IntWritable.class, IntWritable.class, 1), directory);
        ExecutorService other = Executors.newSingleThreadExecutor();
        for (int i = 0; i < 1000; i++) {
            IntWritable value = new IntWritable(i);
            Callable<Void> emit = () -> {
                map.collector.collect(ONE, value, 0);
                return null;
            };
            if (i / 300 == 1) {
                other.submit(emit).get();
            } else {
                emit.call();
            }
        }
        other.shutdown();
        assertThat(map.finish().stream().map(row -> row.value().getInt(0)).toList())
                .hasSize(1000)
                .isSorted();
    }

    @Test
    void reportsProgressForEveryRecord() throws Exception {
        MapSide map = MapSide.ours(MapSide.job(IntWritable.class, IntWritable.class, 1), directory);
        map.collector.collect(ONE, ONE, 0);
        map.collector.collect(ONE, ONE, 0);
        assertThat(map.progressReports()).isEqualTo(2);
    }

    static final class Fragile implements Writable {
        private boolean breaks;

        @Override
        public void write(DataOutput out) throws IOException {
            out.writeInt(7);
            if (breaks) {
                throw new IOException("half written");
            }
        }

        @Override
        public void readFields(DataInput in) throws IOException {
            in.readInt();
        }
    }

    @Test
    void refusesBadRecordsAndKeepsTheRest() throws Exception {
        MapSide map = MapSide.ours(MapSide.job(IntWritable.class, Fragile.class, 1), directory);
        Fragile sound = new Fragile();
        Fragile broken = new Fragile();
        broken.breaks = true;
        map.collector.collect(ONE, sound, 0);
        assertThatThrownBy(() -> map.collector.collect(ONE, broken, 0)).hasMessage("half written");
        assertThatThrownBy(() -> map.collector.collect(new Text(), sound, 0))
                .hasMessageStartingWith("Type mismatch in key from map: expected org.apache.hadoop.io.IntWritable");
        assertThatThrownBy(() -> map.collector.collect(ONE, ONE, 0)).hasMessageStartingWith("Type mismatch in value");
        assertThatThrownBy(() -> map.collector.collect(ONE, sound, 1)).hasMessage("Illegal partition for 1 (1)");
        assertThatThrownBy(() -> map.collector.collect(ONE, sound, -1)).hasMessage("Illegal partition for 1 (-1)");
        map.collector.collect(ONE, sound, 0);
        assertThat(map.finish()).containsExactly(Row.of(0, ONE, sound), Row.of(0, ONE, sound));
        assertThatThrownBy(() -> map.collector.collect(ONE, sound, 0)).hasMessageContaining("already closed");
    }

    static final class Failing extends Reducer<Object, Object, Object, Object> {
        @Override
        protected void setup(Context context) {
            throw new IllegalStateException("the combiner's fault");
        }
    }

    @Test
    void aFailedSpillFailsTheTaskEvenIfTheMapperIgnoresIt() throws Exception {
        JobConf job = MapSide.job(IntWritable.class, IntWritable.class, 1);
        job.set(MRJobConfig.COMBINE_CLASS_ATTR, Failing.class.getName());
        MapSide map = MapSide.ours(job, directory);
        assertThatThrownBy(() -> emitUnique(map, 200_000)).hasRootCauseMessage("the combiner's fault");
        assertThatThrownBy(() -> emitUnique(map, 1)).hasRootCauseMessage("the combiner's fault");
        assertThatThrownBy(map.collector::flush).hasRootCauseMessage("the combiner's fault");
        assertThatThrownBy(map.collector::flush).hasRootCauseMessage("the combiner's fault");
        assertThat(map.fileNames()).isEmpty();
    }

    @Test
    void closingWithoutAFlushLeavesNoFiles() throws Exception {
        MapSide map = MapSide.ours(MapSide.job(IntWritable.class, IntWritable.class, 1), directory);
        emitUnique(map, 200_000);
        assertThat(map.fileNames()).isNotEmpty();
        map.collector.close();
        assertThat(map.fileNames()).isEmpty();
    }

    @Test
    void noticesADamagedSpill() throws Exception {
        MapSide map = MapSide.ours(MapSide.job(IntWritable.class, IntWritable.class, 1), directory);
        emitUnique(map, 200_000);
        Path spill = map.outputFile().resolveSibling("spill0.out");
        byte[] bytes = Files.readAllBytes(spill);
        bytes[9] ^= 1;
        Files.write(spill, bytes);
        assertThatThrownBy(map.collector::flush).hasMessageContaining("Checksum");
    }

    @Test
    void honoursTheLimitOnSpillFiles() throws Exception {
        JobConf job = MapSide.job(IntWritable.class, IntWritable.class, 1);
        job.setInt(Limits.MOST_SPILLS, 2);
        MapSide map = MapSide.ours(job, directory);
        assertThatThrownBy(() -> emitUnique(map, 300_000)).rootCause().hasMessageContaining("Too many spill files");
    }

    @Test
    void letsTheShuffleReadItsFilesUnderAStrictUmask() throws Exception {
        JobConf job = MapSide.job(IntWritable.class, IntWritable.class, 1);
        job.set("fs.permissions.umask-mode", "077");
        MapSide map = MapSide.ours(job, directory);
        map.finish();
        for (Path file : List.of(map.outputFile(), map.outputFile().resolveSibling("file.out.index"))) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                    .isEqualTo("rw-r-----");
        }
    }

    @Test
    void refusesSettingsThatHadoopRefuses() {
        assertThatThrownBy(() -> MapSide.ours(MapSide.job(Text.class, Text.class, 2048), directory))
                .hasMessage("Invalid \"mapreduce.task.io.sort.mb\": 2048. It must be from 1 to 2047.");
        JobConf job = MapSide.job(Text.class, Text.class, 1);
        job.set(MRJobConfig.MAP_SORT_SPILL_PERCENT, "80");
        assertThatThrownBy(() -> MapSide.ours(job, directory)).hasMessageContaining("at most 1");
    }

    private static void emitUnique(MapSide map, int records) throws Exception {
        for (int i = 0; i < records; i++) {
            map.collector.collect(new IntWritable(i), ONE, 0);
        }
    }
}
