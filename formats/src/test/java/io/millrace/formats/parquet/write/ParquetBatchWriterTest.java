package io.millrace.formats.parquet.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.DictionaryColumn;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.formats.FileCodec;
import io.millrace.formats.ReadOptions;
import io.millrace.formats.Tables;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.column.EncodingStats;
import org.apache.parquet.hadoop.ColumnIndexValidator;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.internal.column.columnindex.BoundaryOrder;
import org.apache.parquet.internal.column.columnindex.ColumnIndex;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParquetBatchWriterTest {
    private static final long AMPLE = 256 << 20;
    private static final int PAGE_ROWS = 20_000;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(longs = {0, 2 << 20, 4 << 20, 8 << 20, 32 << 20, AMPLE})
    void parquetJavaReadsEveryTypeAndAcceptsTheIndexes(long memoryBytes) throws IOException {
        List<Batch> batches = new RandomBatches(memoryBytes).batches(25);
        WrittenFile file =
                WrittenFile.write(folder.resolve("f"), RandomBatches.SCHEMA, FileCodec.SNAPPY, memoryBytes, batches);
        assertSameRows(file.rows(), batches);
        assertThat(ColumnIndexValidator.checkContractViolations(new LocalInputFile(file.path())))
                .isEmpty();
    }

    @ParameterizedTest
    @EnumSource(value = FileCodec.class, names = "BZIP2", mode = EnumSource.Mode.EXCLUDE)
    void duckDbReadsEveryTypeWithEveryCodec(FileCodec codec) throws IOException, SQLException {
        List<Batch> batches = new RandomBatches(codec.ordinal()).batches(8);
        Path path = folder.resolve("f" + ParquetBatchWriter.fileSuffix(codec));
        WrittenFile.write(path, RandomBatches.SCHEMA, codec, 0, batches);
        assertSameRows(duckDb("select * from read_parquet(?)", path), batches);
    }

    @Test
    void aFileWithoutRowsKeepsItsSchema() throws IOException, SQLException {
        WrittenFile file =
                WrittenFile.write(folder.resolve("f"), RandomBatches.SCHEMA, FileCodec.SNAPPY, AMPLE, List.of());
        assertThat(file.rows()).isEmpty();
        assertThat(duckDb("select count(\"c 17\") from read_parquet(?)", file.path()))
                .containsExactly(List.of(0L));
        assertThat(Tables.open(new Configuration(), List.of(file.path().toString()), ReadOptions.INFERRED)
                        .schema())
                .isEqualTo(RandomBatches.SCHEMA);
    }

    @Test
    void aDictionaryIsKeptOnlyWhileItPays() throws IOException {
        EncodingStats few = encodings(row -> row % 100L);
        assertThat(few.hasDictionaryEncodedPages()).isTrue();
        assertThat(few.hasNonDictionaryEncodedPages()).isFalse();

        assertThat(encodings(row -> row).hasDictionaryPages()).isFalse();

        EncodingStats overflowing = encodings(row -> row / 2);
        assertThat(overflowing.hasDictionaryEncodedPages()).isTrue();
        assertThat(overflowing.hasNonDictionaryEncodedPages()).isTrue();
    }

    private EncodingStats encodings(IntToLongFunction valueOfRow) throws IOException {
        List<Long> values =
                IntStream.range(0, 320_000).mapToLong(valueOfRow).boxed().toList();
        WrittenFile file = writeColumn(DataType.BIGINT, values);
        assertThat(file.rows().stream().map(row -> row.get(0)).toList().equals(values))
                .isTrue();
        return file.firstChunk().getEncodingStats();
    }

    @Test
    void codesAreTranslatedAnewForEachDictionaryAndRowGroup() throws IOException {
        BytesColumn first = (BytesColumn) Values.column(DataType.STRING, List.of("unused", "x", "y", "x"));
        BytesColumn second = (BytesColumn) Values.column(DataType.STRING, List.of("unused", "z", "x", "y"));
        Random random = new Random(1);
        List<Batch> batches = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            Column coded =
                    new DictionaryColumn(2000, random.ints(2000, 1, 4).toArray(), i % 20 < 19 ? first : second, null);
            batches.add(new Batch(
                    2000, List.of(coded, new LongColumn(2000, random.longs(2000).toArray(), null))));
        }
        Schema schema = Schema.of(new Field("s", DataType.STRING), new Field("n", DataType.BIGINT));
        WrittenFile file = WrittenFile.write(folder.resolve("f"), schema, FileCodec.NONE, 0, batches);
        assertThat(file.rows().equals(rows(schema.types(), batches))).isTrue();
        assertThat(file.rowGroups()).hasSizeGreaterThan(2);
        assertThat(file.firstChunk().getStatistics().minAsString()).isEqualTo("x");
    }

    @Test
    void aChunkWithNaNHasNoBoundsSoThatNoReaderSkipsIt() throws IOException, SQLException {
        List<Double> values = new ArrayList<>(Collections.nCopies(PAGE_ROWS + 1, 1.0));
        values.add(Double.longBitsToDouble(0xFFF8_0000_0000_0001L));
        WrittenFile file = writeColumn(DataType.DOUBLE, values);
        assertThat(file.firstChunk().getStatistics().hasNonNullValue()).isFalse();
        assertThat(file.firstColumnIndex()).isNull();
        assertThat(duckDb("select count(*) from read_parquet(?) where c > 5", file.path()))
                .containsExactly(List.of(1L));
    }

    @ParameterizedTest
    @ValueSource(floats = {0.0f, -0.0f})
    void zeroBoundsCoverBothZeros(float zero) throws IOException {
        ColumnIndex index = writeColumn(DataType.FLOAT, List.of(zero)).firstColumnIndex();
        assertThat(index.getMinValues().get(0).order(ByteOrder.LITTLE_ENDIAN).getInt(0))
                .isEqualTo(Float.floatToIntBits(-0.0f));
        assertThat(index.getMaxValues().get(0).getInt(0)).isZero();
    }

    @Test
    void pagesOfNullsAreMarkedAndDoNotBreakTheOrder() throws IOException {
        List<Integer> values = IntStream.range(0, 4 * PAGE_ROWS)
                .mapToObj(row -> (row / PAGE_ROWS) % 2 == 0 ? null : (Integer) (-row))
                .toList();
        WrittenFile file = writeColumn(DataType.INT, values);
        assertThat(file.firstColumnIndex().getNullPages()).containsExactly(true, false, true, false);
        assertThat(file.firstColumnIndex().getBoundaryOrder()).isEqualTo(BoundaryOrder.DESCENDING);
        assertThat(file.firstChunk().getStatistics()).hasToString("min: -79999, max: -20000, num_nulls: 40000");
    }

    @Test
    void longStringsGetShortBoundsThatAreStillText() throws IOException {
        List<String> values = List.of("a" + "é".repeat(2_000_000), "b" + "é".repeat(30) + "ÿ".repeat(9));
        WrittenFile file = writeColumn(DataType.STRING, values);
        assertThat(file.rows().equals(List.of(List.of(values.get(0)), List.of(values.get(1)))))
                .isTrue();
        assertThat(((Binary) file.firstChunk().getStatistics().genericGetMin()).toStringUsingUTF8())
                .isEqualTo("a" + "é".repeat(31));
        assertThat(((Binary) file.firstChunk().getStatistics().genericGetMax()).toStringUsingUTF8())
                .isEqualTo("b" + "é".repeat(29) + "ê");
    }

    @Test
    void aValueWithNoShortUpperBoundLeavesTheChunkUnbounded() throws IOException {
        byte[] highest = new byte[100];
        Arrays.fill(highest, (byte) 0xFF);
        WrittenFile file = writeColumn(DataType.BINARY, List.of(new byte[] {1}, highest));
        assertThat(file.firstChunk().getStatistics().hasNonNullValue()).isFalse();
        assertThat(file.firstColumnIndex()).isNull();
    }

    @Test
    void checksumsShowAFlippedBit() throws IOException {
        WrittenFile file = writeColumn(DataType.BIGINT, List.of(1L, 2L, 3L));
        ColumnChunkMetaData chunk = file.firstChunk();
        byte[] bytes = Files.readAllBytes(file.path());
        bytes[(int) (chunk.getStartingPos() + chunk.getTotalSize() - 1)] ^= 1;
        Files.write(file.path(), bytes);
        assertThatThrownBy(file::rows).hasMessageContaining("CRC");
    }

    @Test
    void rowGroupsStayUnder128Megabytes() throws IOException {
        Batch batch = new Batch(
                1 << 20,
                List.of(new LongColumn(1 << 20, new Random(1).longs(1 << 20).toArray(), null)));
        Schema schema = Schema.of(new Field("c", DataType.BIGINT));
        List<BlockMetaData> groups = WrittenFile.write(
                        folder.resolve("f"), schema, FileCodec.NONE, 1L << 40, Collections.nCopies(17, batch))
                .rowGroups();
        assertThat(groups).hasSize(2);
        assertThat(groups.get(0).getCompressedSize()).isBetween(100_000_000L, 128_000_000L);
    }

    @Test
    void fiveHundredColumnsStayWithinTheBudget() throws IOException {
        long budget = 16 << 20;
        Random random = new Random(1);
        List<Column> forms = List.of(
                new LongColumn(2000, random.longs(2000).toArray(), null),
                Values.column(
                        DataType.STRING,
                        random.ints(2000, 0, 30)
                                .mapToObj(n -> n == 0 ? null : "value " + n)
                                .toList()),
                Values.column(
                        DataType.STRING,
                        random.longs(2000).mapToObj(Long::toString).toList()));
        Schema schema = new Schema(IntStream.range(0, 500)
                .mapToObj(i -> new Field("c" + i, i % 3 == 0 ? DataType.BIGINT : DataType.STRING))
                .toList());
        Batch batch = new Batch(
                2000, IntStream.range(0, 500).mapToObj(i -> forms.get(i % 3)).toList());
        WrittenFile.write(folder.resolve("loads the classes"), schema, FileCodec.NONE, budget, List.of(batch));

        long before = usedHeap();
        ParquetBatchWriter writer =
                new ParquetBatchWriter(OutputStream.nullOutputStream(), schema, FileCodec.NONE, budget);
        for (int i = 0; i < 8; i++) {
            writer.accept(batch);
            assertThat(usedHeap() - before).isLessThan(budget);
        }
        writer.finish();
    }

    private static long usedHeap() {
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    private WrittenFile writeColumn(DataType type, List<?> values) throws IOException {
        Batch batch = new Batch(values.size(), List.of(Values.column(type, values)));
        return WrittenFile.write(
                folder.resolve("f"), Schema.of(new Field("c", type)), FileCodec.NONE, AMPLE, List.of(batch));
    }

    private static List<List<Object>> rows(List<DataType> types, List<Batch> batches) {
        return batches.stream()
                .flatMap(batch -> Values.rows(types, batch).stream())
                .toList();
    }

    private static void assertSameRows(List<List<Object>> actual, List<Batch> batches) {
        List<List<Object>> expected = rows(RandomBatches.TYPES, batches);
        assertThat(actual.size()).isEqualTo(expected.size());
        for (int row = 0; row < expected.size(); row++) {
            assertThat(Arrays.deepToString(actual.get(row).toArray()))
                    .isEqualTo(Arrays.deepToString(expected.get(row).toArray()));
        }
    }

    private static List<List<Object>> duckDb(String query, Path file) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                PreparedStatement statement = connection.prepareStatement(query)) {
            statement.setString(1, file.toString());
            List<List<Object>> rows = new ArrayList<>();
            try (ResultSet result = statement.executeQuery()) {
                int columns = result.getMetaData().getColumnCount();
                while (result.next()) {
                    List<Object> row = new ArrayList<>();
                    for (int column = 1; column <= columns; column++) {
                        row.add(duckDbValue(result, column));
                    }
                    rows.add(row);
                }
            }
            return rows;
        }
    }

    private static Object duckDbValue(ResultSet result, int column) throws SQLException {
        Object value = result.getObject(column);
        if (value instanceof OffsetDateTime instant) {
            return LocalDateTime.ofInstant(instant.toInstant(), ZoneOffset.UTC);
        }
        if (value instanceof java.sql.Timestamp) {
            return result.getObject(column, LocalDateTime.class);
        }
        return value instanceof java.sql.Blob ? result.getBytes(column) : value;
    }
}
