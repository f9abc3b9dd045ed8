package io.millrace.tuning.sort;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.compression.SeekableZstdCodec;
import io.millrace.tuning.sort.MapSide.Row;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.compress.BZip2Codec;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.DefaultCodec;
import org.apache.hadoop.io.compress.Lz4Codec;
import org.apache.hadoop.io.compress.SnappyCodec;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The same seeded records go through Hadoop's buffer and ours. A stable sort in memory is the judge of ties. */
@SuppressWarnings("ByteBufferBackingArray") // Rows wrap whole arrays.
class AgainstHadoopTest {
    /** Without its native library, Hadoop 3.3 cannot read its own gzipped map output. */
    private static final List<Class<? extends CompressionCodec>> CODECS =
            List.of(DefaultCodec.class, SeekableZstdCodec.class, Lz4Codec.class, SnappyCodec.class, BZip2Codec.class);

    enum Api {
        NO_COMBINER,
        NEW,
        OLD
    }

    /** How the records differ, apart from their classes. */
    record Shape(int records, int distinctKeys, int distinctValues, int partitions, int largeRecords, long seed) {}

    @TempDir
    Path directory;

    static Stream<Object[]> everyKeyAndApi() {
        int rounds = Integer.getInteger("millrace.test.rounds", 1);
        return IntStream.range(0, rounds * Keys.values().length * Api.values().length)
                .mapToObj(seed -> new Object[] {
                    Keys.values()[seed / Api.values().length % Keys.values().length],
                    Api.values()[seed % Api.values().length],
                    seed
                });
    }

    @ParameterizedTest
    @MethodSource("everyKeyAndApi")
    void agreesOnRandomJobs(Keys keys, Api api, int seed) throws Exception {
        SplittableRandom random = new SplittableRandom(seed);
        Values values = pick(random, Values.values());
        Shape shape = new Shape(
                pick(random, 3, 700, 9000, 9000, 30_000),
                pick(random, 1, 40, 3000, Integer.MAX_VALUE, Integer.MAX_VALUE),
                pick(random, 1, 2, 100_000),
                pick(random, 1, 1, 3, 50),
                pick(random, 0, 0, 0, 3),
                seed);
        JobConf job = keys.job(values.value(0).getClass(), pick(random, 1, 1, 16));
        job.setFloat(MRJobConfig.MAP_SORT_SPILL_PERCENT, pick(random, 0.2f, 0.8f, 1f));
        job.setInt(MRJobConfig.IO_SORT_FACTOR, pick(random, 2, 3, 10));
        job.setInt(MRJobConfig.MAP_COMBINE_MIN_SPILLS, pick(random, 1, 3, 1000));
        if (random.nextInt(4) == 0) {
            job.setMapOutputCompressorClass(CODECS.get(random.nextInt(CODECS.size() - 1)));
        }
        check(job, keys, values, api, shape);
    }

    @ParameterizedTest
    @EnumSource
    void agreesInOneRunOfEveryKey(Keys keys) throws Exception {
        JobConf job = keys.job(Values.INT.value(0).getClass(), 16);
        MapSide ours = check(job, keys, Values.INT, Api.NO_COMBINER, new Shape(12_000, 9000, 3, 2, 0, 1));
        assertThat(ours.counter(SortCounter.SPILLS)).isZero();
        assertThat(ours.counter(SortCounter.GROUPED_RECORDS)).isPositive();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4})
    void agreesUnderEachCodec(int codec) throws Exception {
        JobConf job = Keys.TEXT.job(BytesWritable.class, 1);
        job.setMapOutputCompressorClass(CODECS.get(codec));
        job.setFloat(MRJobConfig.MAP_SORT_SPILL_PERCENT, 0.15f);
        MapSide ours = check(job, Keys.TEXT, Values.BYTES, Api.NO_COMBINER, new Shape(5000, 5000, 1000, 2, 0, codec));
        assertThat(ours.counter(SortCounter.SPILLS)).isPositive();
    }

    @ParameterizedTest
    @EnumSource
    void agreesOverManySpillsAndMergePasses(Api api) throws Exception {
        JobConf job = Keys.TEXT_BY_LENGTH.job(Values.TEXT.value(0).getClass(), 1);
        job.setFloat(MRJobConfig.MAP_SORT_SPILL_PERCENT, 0.1f);
        job.setInt(MRJobConfig.IO_SORT_FACTOR, 3);
        MapSide ours = check(job, Keys.TEXT_BY_LENGTH, Values.TEXT, api, new Shape(40_000, 5000, 1000, 3, 0, 2));
        assertThat(ours.counter(SortCounter.SPILLS)).isGreaterThan(20);
    }

    @ParameterizedTest
    @EnumSource
    void agreesOnRecordsLargerThanTheBuffer(Api api) throws Exception {
        JobConf job = Keys.INT.job(BytesWritable.class, 1);
        MapSide ours = check(job, Keys.INT, Values.BYTES, api, new Shape(2000, 5, 10, 2, 12, 3));
        assertThat(ours.counter(SortCounter.SPILLS)).isGreaterThan(3);
    }

    @ParameterizedTest
    @EnumSource
    void agreesOnNoRecords(Api api) throws Exception {
        check(Keys.TEXT.job(NullWritable.class, 1), Keys.TEXT, Values.NULL, api, new Shape(0, 1, 1, 4, 0, 0));
    }

    private MapSide check(JobConf job, Keys keys, Values values, Api api, Shape shape) throws Exception {
        job.setNumReduceTasks(shape.partitions);
        if (api == Api.OLD) {
            job.setCombinerClass(Values.OldCombiner.class);
        } else if (api == Api.NEW) {
            job.setClass(MRJobConfig.COMBINE_CLASS_ATTR, Values.NewCombiner.class, Reducer.class);
        }
        // Hadoop's buffer goes first, as the two would share a registered comparator.
        MapSide stock = MapSide.stock(job, directory);
        List<Row> emitted = emit(stock, keys, values, shape);
        List<Row> stockRows = stock.finish();
        MapSide ours = MapSide.ours(job, directory);
        emit(ours, keys, values, shape);
        List<Row> ourRows = ours.finish();

        Comparator<Row> order = order(job.getOutputKeyComparator());
        List<Row> expected = emitted.stream().sorted(order).toList();
        if (api == Api.NO_COMBINER) {
            assertSame(ourRows, expected, Row::equals);
            assertSame(ourRows, stockRows, (a, b) -> order.compare(a, b) == 0);
            assertThat(tally(ourRows).equals(tally(stockRows))).isTrue();
            if (!job.getCompressMapOutput()) {
                assertSameCounters(ours, stock, TaskCounter.MAP_OUTPUT_MATERIALIZED_BYTES);
            }
        } else {
            List<Row> reduced = reduce(ourRows, order, values);
            assertSame(
                    reduced,
                    reduce(expected, order, values),
                    (a, b) -> order.compare(a, b) == 0 && a.value().equals(b.value()));
            assertSame(
                    reduced,
                    reduce(stockRows, order, values),
                    (a, b) -> order.compare(a, b) == 0 && sameApartFromOrder(a, b, values));
            assertThat(ours.counter(TaskCounter.COMBINE_INPUT_RECORDS)
                            - ours.counter(TaskCounter.COMBINE_OUTPUT_RECORDS))
                    .isEqualTo(emitted.size() - ourRows.size());
        }

        assertSameCounters(ours, stock, TaskCounter.MAP_OUTPUT_RECORDS);
        assertThat(ours.counter(TaskCounter.MAP_OUTPUT_BYTES))
                .isEqualTo(emitted.stream()
                        .mapToLong(row -> row.key().limit() + (long) row.value().limit())
                        .sum());
        assertThat(ours.outputFile()).hasSize(ours.counter(TaskCounter.MAP_OUTPUT_MATERIALIZED_BYTES));
        if (ours.counter(SortCounter.SPILLS) > 0) {
            assertThat(ours.counter(TaskCounter.SPILLED_RECORDS)).isGreaterThan(ourRows.size());
        } else if (stock.counter(TaskCounter.SPILLED_RECORDS) == stockRows.size()) {
            assertSameCounters(
                    ours,
                    stock,
                    TaskCounter.MAP_OUTPUT_BYTES,
                    TaskCounter.SPILLED_RECORDS,
                    TaskCounter.COMBINE_INPUT_RECORDS,
                    TaskCounter.COMBINE_OUTPUT_RECORDS);
        }
        assertThat(ours.counter(SortCounter.SORTED_TASKS)).isOne();
        assertThat(ours.fileNames()).containsExactlyInAnyOrder("file.out", "file.out.index");
        return ours;
    }

    /** One key in ten may go to any partition, as under a partitioner that looks at values. */
    private static List<Row> emit(MapSide map, Keys keys, Values values, Shape shape) throws Exception {
        SplittableRandom random = new SplittableRandom(shape.seed);
        List<Row> emitted = new ArrayList<>();
        for (int i = 0; i < shape.records; i++) {
            int number = random.nextInt(shape.distinctKeys);
            Writable key = keys.key(number);
            Writable value = random.nextInt(shape.records) < shape.largeRecords
                    ? values.large(pick(random, 20_000, 70_000, 600_000, 1_200_000, 1_200_000))
                    : values.value(1 + random.nextInt(shape.distinctValues));
            int partition = (number % 10 == 0 ? random.nextInt(1000) : number) % shape.partitions;
            map.collector.collect(key, value, partition);
            emitted.add(Row.of(partition, key, value));
        }
        return emitted;
    }

    static Comparator<Row> order(RawComparator<?> comparator) {
        return Comparator.comparingInt(Row::partition)
                .thenComparing(
                        Row::key, (a, b) -> comparator.compare(a.array(), 0, a.limit(), b.array(), 0, b.limit()));
    }

    /** Folds neighbours, as a reducer would, so rows out of order leave a key twice. */
    private static List<Row> reduce(List<Row> rows, Comparator<Row> order, Values values) {
        List<Row> reduced = new ArrayList<>();
        for (int start = 0, end; start < rows.size(); start = end) {
            Row first = rows.get(start);
            end = start + 1;
            while (end < rows.size() && order.compare(first, rows.get(end)) == 0) {
                end++;
            }
            Writable folded = Values.fold(rows.subList(start, end).stream()
                    .map(row -> values.read(row.value()))
                    .iterator());
            reduced.add(new Row(first.partition(), first.key(), MapSide.serialise(folded)));
        }
        return reduced;
    }

    private static boolean sameApartFromOrder(Row a, Row b, Values values) {
        byte[] first = a.value().array().clone();
        byte[] second = b.value().array().clone();
        if (values == Values.TEXT || values == Values.BYTES) {
            Arrays.sort(first);
            Arrays.sort(second);
        }
        return Arrays.equals(first, second);
    }

    private static Map<Row, Long> tally(List<Row> rows) {
        return rows.stream().collect(Collectors.groupingBy(row -> row, Collectors.counting()));
    }

    static void assertSame(List<Row> actual, List<Row> expected, java.util.function.BiPredicate<Row, Row> same) {
        assertThat(actual.size()).isEqualTo(expected.size());
        for (int i = 0; i < actual.size(); i++) {
            if (!same.test(actual.get(i), expected.get(i))) {
                throw new AssertionError("Row " + i + " is " + actual.get(i) + ", not " + expected.get(i));
            }
        }
    }

    private static void assertSameCounters(MapSide ours, MapSide stock, TaskCounter... counters) {
        for (TaskCounter counter : counters) {
            assertThat(ours.counter(counter)).as(counter.name()).isEqualTo(stock.counter(counter));
        }
    }

    @SafeVarargs
    private static <T> T pick(SplittableRandom random, T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
