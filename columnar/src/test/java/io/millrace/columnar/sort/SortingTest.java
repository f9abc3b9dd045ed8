package io.millrace.columnar.sort;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.RandomColumns;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.shuffle.SpillFolders;
import io.millrace.columnar.shuffle.SpillSpace;
import io.millrace.columnar.type.DataType;
import io.millrace.core.Metrics;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRConfig;

class SortingTest {
    @Property(tries = 150, seed = "11")
    void sortsWithinAnyMemoryAndAcrossAnyBuckets(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        List<DataType> types = RandomColumns.types(random);
        List<SortKey> keys = keys(random, types, 0);
        List<Batch> batches = batches(random, types);
        int bucketCount = 1 + random.nextInt(9);
        RangeRouter router =
                new RangeRouter(keys, RangeRouter.bounds(keys, batches.subList(0, random.nextInt(2)), bucketCount), 3);
        List<int[]> buckets = batches.stream().map(router::buckets).toList();

        List<List<Object>> sorted = new ArrayList<>();
        withSpace(space -> {
            for (int bucket = 0; bucket < bucketCount; bucket++) {
                ExternalSorter sorter = new ExternalSorter(types, keys, 1L << (10 + random.nextInt(12)), space);
                for (int batch = 0; batch < batches.size(); batch++) {
                    int[] bucketOfRow = buckets.get(batch);
                    int wanted = bucket;
                    int[] rows = IntStream.range(0, bucketOfRow.length)
                            .filter(row -> bucketOfRow[row] == wanted)
                            .toArray();
                    sorter.add(batches.get(batch).gather(rows, 0, rows.length));
                }
                sorter.emit(batch -> sorted.addAll(rows(types, batch)));
            }
        });

        assertThat(sorted)
                .isEqualTo(batches.stream()
                        .flatMap(batch -> rows(types, batch).stream())
                        .sorted(order(keys))
                        .toList());
    }

    @Property(tries = 100, seed = "13")
    void rowsThatComeInAFewSortedRunsKeepTheOrderOfTies(@ForAll long seed) {
        Random random = new Random(seed);
        long[] values = IntStream.range(0, 1 + random.nextInt(12))
                .mapToObj(run -> random.longs(random.nextInt(300), -40, 40).sorted())
                .flatMapToLong(run -> run.map(value -> value * 0x123456789ABCDL))
                .toArray();
        Batch rows = new Batch(values.length, List.of(new LongColumn(values.length, values, null)));

        assertThat(IntStream.of(RowSorter.order(List.of(SortKey.ascending(0, DataType.BIGINT)), rows)))
                .isEqualTo(IntStream.range(0, values.length)
                        .boxed()
                        .sorted(Comparator.comparingLong(row -> values[row]))
                        .toList());
    }

    @Property(tries = 150, seed = "12")
    void keepsTheFirstRowsOfEachGroup(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        List<DataType> types = RandomColumns.types(random);
        int groupColumns = random.nextInt(types.size() + 1);
        Top top = new Top(
                types,
                IntStream.range(0, groupColumns).boxed().toList(),
                keys(random, types, groupColumns),
                1L << (3 * random.nextInt(4)));
        List<Batch> batches = batches(random, types);

        List<List<Object>> actual = new ArrayList<>();
        withSpace(space -> {
            BucketTop bucket = new BucketTop(top, 1L << (10 + random.nextInt(14)), space);
            PartialTop partial = new PartialTop(top, 1L << (10 + random.nextInt(14)), bucket::add);
            for (Batch batch : batches) {
                partial.accept(batch);
            }
            partial.finish();
            bucket.emit(batch -> actual.addAll(rows(types, batch)));
        });

        Map<List<Object>, List<List<Object>>> expected = batches.stream()
                .flatMap(batch -> rows(types, batch).stream())
                .sorted(order(top.keys()))
                .collect(Collectors.groupingBy(row -> row.subList(0, groupColumns)));
        expected.replaceAll((group, rows) -> rows.stream().limit(top.limit()).toList());
        assertThat(actual.stream().collect(Collectors.groupingBy(row -> row.subList(0, groupColumns))))
                .isEqualTo(expected);
    }

    private interface Work {
        void run(SpillSpace space) throws IOException;
    }

    private static void withSpace(Work work) throws IOException {
        java.nio.file.Path folder = Files.createTempDirectory("spills");
        Configuration conf = new Configuration(false);
        conf.set(MRConfig.LOCAL_DIR, folder.toString());
        work.run(new SpillSpace(conf, SpillFolders.of(conf), () -> {}, new Metrics()));
        assertThat(folder).isEmptyDirectory();
        Files.delete(folder);
    }

    private static List<Batch> batches(Random random, List<DataType> types) {
        int spread = 1 << random.nextInt(30);
        return Stream.generate(() -> RandomColumns.batch(random, types, 1 + random.nextInt(400), spread))
                .limit(1 + random.nextInt(12))
                .toList();
    }

    private static List<SortKey> keys(Random random, List<DataType> types, int firstColumn) {
        return IntStream.range(firstColumn, types.size())
                .mapToObj(column -> new SortKey(column, types.get(column), random.nextBoolean(), random.nextBoolean()))
                .toList();
    }

    /** With -0.0 as 0.0, so that rows which tie are equal. */
    private static List<List<Object>> rows(List<DataType> types, Batch batch) {
        List<List<Object>> rows = Values.rows(types, batch);
        rows.forEach(row -> row.replaceAll(value -> value instanceof Double number ? (Object) (number + 0.0) : value));
        return rows;
    }

    @SuppressWarnings("unchecked")
    private static Comparator<List<Object>> order(List<SortKey> keys) {
        Comparator<List<Object>> order = Comparator.comparingInt(List::size);
        for (SortKey key : keys) {
            Comparator<Object> natural = (a, b) -> ((Comparable<Object>) a).compareTo(b);
            Comparator<Object> directed = key.descending() ? natural.reversed() : natural;
            order = order.thenComparing(
                    row -> row.get(key.column()),
                    key.nullsFirst() ? Comparator.nullsFirst(directed) : Comparator.nullsLast(directed));
        }
        return order;
    }
}
