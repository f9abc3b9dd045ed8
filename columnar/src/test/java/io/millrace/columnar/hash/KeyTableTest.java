package io.millrace.columnar.hash;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.RandomColumns;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class KeyTableTest {
    @Property(tries = 150, seed = "2")
    void numbersAndRoutesKeysAsSqlComparesThem(@ForAll long seed) {
        Random random = new Random(seed);
        List<DataType> types = RandomColumns.types(random);
        int spread = 1 << random.nextInt(22);
        KeyTable table = new KeyTable(types, random.nextInt(2) * 5000);
        KeyHasher hasher = new KeyHasher(types, 0, 1000);
        Map<List<Object>, Integer> idOfKey = new HashMap<>();
        Map<List<Object>, Integer> bucketOfKey = new HashMap<>();
        for (int round = 0; round < 5; round++) {
            Batch batch = RandomColumns.batch(random, types, 1 + random.nextInt(3000), spread);
            int[] ids = table.add(batch);
            int[] buckets = hasher.buckets(batch);
            List<List<Object>> keys = canonical(types, batch);
            for (int row = 0; row < batch.size(); row++) {
                idOfKey.putIfAbsent(keys.get(row), ids[row]);
                bucketOfKey.putIfAbsent(keys.get(row), buckets[row]);
            }
            assertThat(ids).isEqualTo(keys.stream().mapToInt(idOfKey::get).toArray());
            assertThat(buckets)
                    .isEqualTo(keys.stream().mapToInt(bucketOfKey::get).toArray());
            assertThat(Values.rows(types, table.keys(ids))).isEqualTo(keys);
        }
        assertThat(table.size()).isEqualTo(idOfKey.size());

        Batch probe = RandomColumns.batch(random, types, 1000, spread);
        assertThat(table.finder().ids(probe))
                .isEqualTo(canonical(types, probe).stream()
                        .mapToInt(key -> key.contains(null) ? -1 : idOfKey.getOrDefault(key, -1))
                        .toArray());
    }

    @Test
    void keysKeepTheirIdsWhileEitherColumnGainsValues() {
        List<DataType> types = List.of(DataType.BIGINT, DataType.BIGINT);
        KeyTable table = new KeyTable(types, 0);
        List<List<Object>> added = new ArrayList<>();
        for (long step = 0; step < 300; step++) {
            List<Object> key = List.of(step < 20 ? step : step / 3 + 20, step < 20 ? 0L : step);
            added.add(key);
            Batch row = new Batch(
                    1,
                    key.stream()
                            .map(value -> Values.column(DataType.BIGINT, List.of(value)))
                            .toList());

            assertThat(table.add(row)).containsExactly((int) step);
            int[] ids = Columns.range(0, added.size());
            assertThat(Values.rows(types, table.keys(ids))).isEqualTo(added);
            assertThat(table.add(table.keys(ids))).isEqualTo(ids);
        }
    }

    @Test
    void denseValuesAtTheEndsOfTheRangeDoNotCollide() {
        LongIndex index = new LongIndex(0);
        long[] values = {Long.MAX_VALUE, Long.MAX_VALUE - 1, Long.MIN_VALUE, Long.MIN_VALUE + 1, 0, Long.MAX_VALUE};
        int[] ids = new int[values.length];
        index.add(values, values.length, ids);
        assertThat(ids).containsExactly(0, 1, 2, 3, 4, 0);
    }

    @Test
    void sparseValuesAreFoundWhetherOrNotTheirRangeFitsABitmap() {
        for (long gap : new long[] {7, 4000, 1L << 40, Long.MAX_VALUE / 500}) {
            LongIndex index = new LongIndex(0);
            long[] probes = new long[3000];
            Arrays.setAll(probes, probe -> (probe / 3 - 500) * gap + probe % 3 - 1);
            index.reservedId();
            int[] expected = new int[probes.length];
            Arrays.setAll(expected, probe -> probe % 6 == 4 ? index.add(probes[probe]) : -1);
            int[] found = new int[probes.length];

            index.find(probes, probes.length, found);

            assertThat(found).as("gap " + gap).isEqualTo(expected);
        }
    }

    @Test
    void theNextLevelSpreadsTheKeysOfOneBucket() {
        Batch keys = new Batch(
                64_000,
                List.of(new LongColumn(
                        64_000, LongStream.range(0, 64_000).map(i -> i << 20).toArray(), null)));
        int[] first = new KeyHasher(List.of(DataType.BIGINT), 0, 16).buckets(keys);
        int[] second = new KeyHasher(List.of(DataType.BIGINT), 1, 16).buckets(keys);
        int[] counts = new int[256];
        for (int row = 0; row < first.length; row++) {
            counts[16 * first[row] + second[row]]++;
        }
        assertThat(Arrays.stream(counts).boxed()).allMatch(count -> count > 180 && count < 320);
    }

    @Test
    void anIndexTooLargeForTheCacheFindsExactlyItsStrings() {
        List<String> values = IntStream.range(0, 60_000)
                .mapToObj(number -> number == 0 ? "" : number + "é".repeat(number % 12))
                .toList();
        BytesIndex index = new BytesIndex(0);
        int[] ids = new int[values.size()];
        index.add((BytesColumn) Values.column(DataType.STRING, values.subList(0, 30_000)), ids);
        BytesColumn all = (BytesColumn) Values.column(DataType.STRING, values);

        index.find(all, ids);
        assertThat(ids)
                .isEqualTo(IntStream.range(0, 60_000)
                        .map(id -> id < 30_000 ? id : -1)
                        .toArray());
        index.add(all, ids);
        assertThat(ids).isEqualTo(IntStream.range(0, 60_000).toArray());
    }

    private static List<List<Object>> canonical(List<DataType> types, Batch batch) {
        List<List<Object>> rows = Values.rows(types, batch);
        rows.forEach(row -> row.replaceAll(value -> value instanceof Double number ? (Object) (number + 0.0) : value));
        return rows;
    }
}
