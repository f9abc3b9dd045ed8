package io.millrace.formats.parquet.read;

import static io.millrace.formats.parquet.read.Scans.batches;
import static io.millrace.formats.parquet.read.Scans.ids;
import static io.millrace.formats.parquet.read.Scans.open;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.millrace.columnar.batch.Batch;
import io.millrace.formats.Scan;
import io.millrace.formats.Split;
import io.millrace.formats.Table;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SplitsAndSamplesTest {
    private static final int ROWS = 200_000;

    @TempDir
    static Path folder;

    private static Table indexed;
    private static Table unindexed;

    @BeforeAll
    static void writeSortedTables() throws Exception {
        indexed = open(ParquetJava.write(
                folder.resolve("indexed"),
                "required int64 id; optional binary few (STRING); optional binary many (STRING);",
                writer -> writer.withPageRowCountLimit(500).withRowGroupRowCountLimit(70_000),
                ROWS,
                row -> List.of((long) row, "k" + row % 4, "value " + (1_000_000 + row))));
        Path copy = Files.copy(folder.resolve("indexed"), folder.resolve("unindexed"));
        ParquetJava.editFooter(
                copy,
                footer -> footer.getRow_groups()
                        .forEach(group -> group.getColumns().forEach(chunk -> {
                            chunk.unsetOffset_index_length();
                            chunk.getMeta_data().unsetSize_statistics();
                        })));
        unindexed = open(copy);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 7, 64, 401})
    void givesEachRowOnceInEvenSplits(int count) throws IOException {
        for (Table table : List.of(indexed, unindexed)) {
            Scan scan = table.scan(List.of(0, 1), null);
            List<Split> splits = scan.splits(scan.storedBytes() / count);
            assertThat(splits).hasSize(count).allSatisfy(split -> {
                assertThat(split.storedBytes()).isCloseTo(scan.storedBytes() / count, withinPercentage(5));
                assertThat(split.hosts()).containsExactly("localhost");
            });
            assertThat(ids(batches(splits))).isEqualTo(LongStream.range(0, ROWS).toArray());
        }
    }

    @Test
    void splitsTravelSmall() throws Exception {
        Scan scan = Scans.all(indexed);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(scan.splits(Long.MAX_VALUE).get(0));
        }
        assertThat(bytes.size()).isLessThan(4000);
        Split copy = (Split) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        assertThat(ids(batches(List.of(copy)))).hasSize(ROWS);
    }

    @Test
    void combinesSmallFilesAndSplitsDownToRows() throws Exception {
        Path small = Files.createDirectory(folder.resolve("small"));
        for (int file = 0; file < 20; file++) {
            long first = 3L * file;
            ParquetJava.write(
                    small.resolve("part-" + (10 + file)),
                    "required int64 id;",
                    writer -> writer,
                    3,
                    row -> List.of(first + row));
        }
        Scan scan = Scans.all(open(small));
        assertThat(scan.splits(1 << 20)).hasSize(1);
        assertThat(scan.splits(1)).hasSize(60);
        assertThat(ids(batches(scan.splits(1))))
                .isEqualTo(LongStream.range(0, 60).toArray());
        assertThat(ids(scan.sample(60))).isEqualTo(LongStream.range(0, 60).toArray());
    }

    @Test
    void countsRowsWithoutColumns() throws IOException {
        Scan scan = indexed.scan(List.of(), null);
        assertThat(scan.storedBytes()).isZero();
        assertThat(batches(scan.splits(0)).stream().mapToInt(Batch::size).sum()).isEqualTo(ROWS);
    }

    @Test
    void samplesSortedInputEvenlyAndRepeatably() throws IOException {
        List<Batch> sample = Scans.all(indexed).sample(5000);
        long[] ids = ids(sample);
        assertThat(ids).hasSize(5000).isSorted().doesNotHaveDuplicates();
        int[] perTwentieth = new int[20];
        for (List<Object> row : Scans.rows(indexed.schema(), sample)) {
            long id = (Long) row.get(0);
            assertThat(row).containsExactly(id, "k" + id % 4, "value " + (1_000_000 + id));
            perTwentieth[(int) (id * 20 / ROWS)]++;
        }
        assertThat(IntStream.of(perTwentieth)).allMatch(count -> Math.abs(count - 250) <= 20);
        assertThat(sample).hasSizeBetween(256, 512);
        assertThat(ids(Scans.all(unindexed).sample(5000))).isEqualTo(ids);
        assertThat(ids(indexed.scan(List.of(0), null).sample(ROWS - 1))).hasSizeBetween(ROWS - 320, ROWS - 1);
        assertThat(ids(Scans.all(indexed).sample(3))).hasSize(3);
    }

    @Test
    void estimatesTheHeapOfEachColumn() throws IOException {
        for (Table table : List.of(indexed, unindexed)) {
            Scan scan = Scans.all(table);
            assertThat(scan.decodedBytes(0)).isEqualTo(8L * ROWS);
            assertThat(scan.decodedBytes(1)).isCloseTo(4L * ROWS, withinPercentage(2));
            assertThat(scan.decodedBytes(2)).isCloseTo((13L + 4) * ROWS, withinPercentage(2));
        }
    }
}
