package io.millrace.columnar.shuffle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchReader;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.DictionaryColumn;
import io.millrace.columnar.batch.NestedColumn;
import io.millrace.columnar.batch.RandomColumns;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.block.BlockDecoder;
import io.millrace.columnar.block.BlockFileReader;
import io.millrace.columnar.block.BlockFileWriter;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class BucketWriterTest {
    @Property(tries = 80, seed = "3")
    void everyRowReachesItsBucketInOrderWhateverTheMemory(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        List<DataType> types = RandomColumns.types(random);
        int bucketCount = List.of(1, 7, 2000).get(random.nextInt(3));
        Shuffle shuffle = new Shuffle(types, bucketCount, 1L << random.nextInt(26));
        for (int round = 0; round < 6; round++) {
            Batch batch = RandomColumns.batch(random, types, 1 + random.nextInt(5000), 1 << random.nextInt(30));
            batch = withSomeColumnsMostlyNull(batch, new Random(seed + round / 3));
            shuffle.scatter(batch, random);
        }

        shuffle.assertEveryRowArrivesInOrder();
    }

    private static Batch withSomeColumnsMostlyNull(Batch batch, Random random) {
        List<Column> columns = new ArrayList<>();
        for (Column column : batch.columns()) {
            Random rows = new Random(random.nextLong());
            int percent = List.of(0, 3, 20, 100, 100, 100).get(random.nextInt(6));
            boolean[] nulls = new boolean[batch.size()];
            for (int row = 0; row < nulls.length; row++) {
                nulls[row] = column.isNull(row) || rows.nextInt(100) >= percent;
            }
            columns.add(percent == 100 ? column : column.withNulls(nulls));
        }
        return new Batch(batch.size(), columns);
    }

    @Test
    void longStringsAndRareListsReachTheirBuckets() throws IOException {
        Random random = new Random(5);
        DataType list = DataType.nested(DataType.Kind.LIST, List.of(new Field("element", DataType.STRING)));
        List<DataType> types = List.of(DataType.STRING, DataType.STRING, list);
        Shuffle shuffle = new Shuffle(types, 3, 1 << 20);
        for (int round = 0; round < 20; round++) {
            List<String> texts = random.ints(200, 0, 200)
                    .mapToObj(length -> (length + " ").repeat(length))
                    .toList();
            Batch batch = new Batch(
                    texts.size(),
                    List.of(
                            keptOneIn(1.1, DataType.STRING, texts, random),
                            keptOneIn(10, DataType.STRING, texts, random),
                            keptOneIn(10, list, texts.stream().map(List::of).toList(), random)));
            shuffle.scatter(batch, random);
        }

        shuffle.assertEveryRowArrivesInOrder();
    }

    private static Column keptOneIn(double rows, DataType type, List<?> values, Random random) {
        return Values.column(
                type,
                values.stream()
                        .map(value -> random.nextDouble() * rows < 1 ? value : null)
                        .toList());
    }

    @Test
    void childColumnsCrossTheShuffle() throws IOException {
        DataType list = DataType.nested(DataType.Kind.LIST, List.of(new Field("element", DataType.STRING)));
        Column elements = Values.column(DataType.STRING, Arrays.asList("a", null, "c", "d"));
        Batch lists =
                new Batch(3, List.of(new NestedColumn(3, new int[] {0, 1, 1, 4}, List.of(elements), new boolean[] {
                    false, true, false
                })));
        Map<Integer, Batch> buckets = new HashMap<>();
        BucketWriter writer = new BucketWriter(
                List.of(list),
                2,
                1 << 20,
                (bucket, block, length) -> buckets.put(bucket, new BlockDecoder().decode(block)));

        writer.add(lists, new int[] {0, 1, 1});
        writer.add(lists, new int[] {1, 0, 0});
        writer.flush();

        NestedColumn second = (NestedColumn) buckets.get(1).column(0);
        assertThat(second.offsets()).containsExactly(0, 0, 3, 4);
        assertThat(second.nulls()).containsExactly(true, false, false);
        assertThat(Values.rows(List.of(DataType.STRING), new Batch(4, second.children()))
                        .toString())
                .isEqualTo("[[null], [c], [d], [a]]");
    }

    @Test
    void aLongStringThatRepeatsInsideAStructMakesNoHugeBlock() throws IOException {
        int rows = 400;
        DataType struct = DataType.nested(DataType.Kind.STRUCT, List.of(new Field("text", DataType.STRING)));
        BytesColumn dictionary = (BytesColumn) Values.column(DataType.STRING, List.of("x".repeat(100_000)));
        Column texts = new DictionaryColumn(rows, new int[rows], dictionary, null);
        List<Long> blockBytes = new ArrayList<>();
        BucketWriter writer = new BucketWriter(
                List.of(struct),
                1,
                1 << 20,
                (bucket, block, length) ->
                        blockBytes.add(new BlockDecoder().decode(block).retainedBytes()));
        writer.add(
                new Batch(rows, List.of(new NestedColumn(rows, Columns.range(0, rows + 1), List.of(texts), null))),
                new int[rows]);
        writer.flush();
        assertThat(blockBytes).isNotEmpty().allMatch(bytes -> bytes <= Batch.TARGET_BYTES);
        assertThat(writer.decodedBytes()).isGreaterThan(rows * 100_000L);
    }

    @Test
    void aBlockFileThatIsCutShortIsAnError() throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        BlockFileWriter writer = new BlockFileWriter(file);
        writer.accept(RandomColumns.batch(new Random(1), RandomColumns.TYPES, 10, 10));
        writer.finish();
        int length = Integer.BYTES + ByteBuffer.wrap(file.toByteArray()).getInt();

        BatchReader reader = new BlockFileReader(new ByteArrayInputStream(file.toByteArray(), 0, length), length);

        assertThatThrownBy(() -> reader.drainTo(batch -> {})).isInstanceOf(EOFException.class);
    }

    /** A writer, with the rows that each bucket was sent and those that it got. */
    private static final class Shuffle {
        private final List<DataType> types;
        private final int bucketCount;
        private final Map<Integer, List<List<Object>>> sent = new HashMap<>();
        private final Map<Integer, List<List<Object>>> arrived = new HashMap<>();
        private final BucketWriter writer;

        Shuffle(List<DataType> types, int bucketCount, long memoryBytes) {
            this.types = types;
            this.bucketCount = bucketCount;
            BlockDecoder decoder = new BlockDecoder();
            writer = new BucketWriter(
                    types,
                    bucketCount,
                    memoryBytes,
                    (bucket, block, length) -> arrived.computeIfAbsent(bucket, unused -> new ArrayList<>())
                            .addAll(Values.rows(types, decoder.decode(Arrays.copyOf(block, length)))));
        }

        void scatter(Batch batch, Random random) throws IOException {
            int[] buckets =
                    random.ints(batch.size(), BucketWriter.DROP, bucketCount).toArray();
            List<List<Object>> rows = Values.rows(types, batch);
            for (int row = 0; row < buckets.length; row++) {
                sent.computeIfAbsent(buckets[row], unused -> new ArrayList<>()).add(rows.get(row));
            }
            writer.add(batch, buckets);
        }

        void assertEveryRowArrivesInOrder() throws IOException {
            writer.flush();
            sent.remove(BucketWriter.DROP);
            assertThat(arrived).isEqualTo(sent);
        }
    }
}
