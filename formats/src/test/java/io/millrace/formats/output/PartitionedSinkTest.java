package io.millrace.formats.output;

import static io.millrace.formats.TestTables.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.formats.FileCodec;
import io.millrace.formats.FileFormat;
import io.millrace.formats.SchemaText;
import io.millrace.formats.TestTables;
import io.millrace.formats.WriteOptions;
import io.millrace.formats.parquet.write.ParquetBatchWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PartitionedSinkTest {
    @TempDir
    Path folder;

    private final List<String> folders = new ArrayList<>();
    private int openFiles;

    /** Writes the keys in batches of three rows, beside their positions. */
    private void write(DataType type, List<?> keys) throws IOException {
        Schema schema = Schema.of(new Field("k", type), new Field("id", DataType.INT));
        BatchSink sink = new PartitionedSink(schema, List.of(0), this::open);
        for (int from = 0; from < keys.size(); from += 3) {
            int to = Math.min(keys.size(), from + 3);
            Column ids = Values.column(
                    DataType.INT, IntStream.range(from, to).boxed().toList());
            DataType boxed = keys.get(from) instanceof byte[] ? DataType.BINARY : type;
            sink.accept(new Batch(to - from, List.of(Values.column(boxed, keys.subList(from, to)), ids)));
        }
        sink.finish();
        assertThat(openFiles).isZero();
    }

    private BatchSink open(String name, Schema schema) throws IOException {
        assertThat(openFiles++).isZero();
        folders.add(name);
        OutputStream out = Files.newOutputStream(
                Files.createDirectory(folder.resolve(name)).resolve("part.parquet"));
        BatchSink writer = new ParquetBatchWriter(out, schema, FileCodec.NONE, 0);
        return new BatchSink() {
            @Override
            public void accept(Batch batch) throws IOException {
                writer.accept(batch);
            }

            @Override
            public void finish() throws IOException {
                openFiles--;
                writer.finish();
            }
        };
    }

    private List<Object> keysRead() throws IOException {
        List<List<Object>> rows = TestTables.rows(TestTables.open(folder));
        rows.sort(Comparator.comparing(row -> (Long) row.get(0)));
        return rows.stream().map(row -> row.get(1)).toList();
    }

    @Test
    void everyValueStaysANameAndReadsBack() throws Exception {
        List<String> keys = Arrays.asList(
                null,
                "..",
                ".",
                "../../up",
                "a/b=c",
                "50%",
                "%2F",
                "tab\t\n\0",
                " x ",
                "C:\\d",
                "*?[a]{b}",
                "a+b",
                "null!",
                "x._COPYING_",
                "y".repeat(253));
        write(DataType.STRING, keys);
        assertThat(folders)
                .contains("k=__HIVE_DEFAULT_PARTITION__", "k=..%2F..%2Fup", "k=a%2Fb%3Dc", "k= x ", "k=C%3A%5Cd");
        assertThat(keysRead()).isEqualTo(keys);

        List<String> byDuckDb = new ArrayList<>();
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                ResultSet result = connection
                        .createStatement()
                        .executeQuery("select k from read_parquet('" + folder
                                + "/*/*.parquet', hive_partitioning = true) order by id")) {
            while (result.next()) {
                byDuckDb.add(result.getString(1));
            }
        }
        assertThat(byDuckDb).isEqualTo(keys);
    }

    @Test
    void theNameOfTheNullPartitionIsNotNull() throws IOException {
        List<String> keys = Arrays.asList("__HIVE_DEFAULT_PARTITION__", null);
        write(DataType.STRING, keys);
        assertThat(keysRead()).isEqualTo(keys);
    }

    @Test
    void aPartitionThatSpansBatchesGetsOneFile() throws IOException {
        List<Long> keys = Arrays.asList(null, null, 0L, 0L, 0L, 0L, 0L, 1L, 2L, 2L);
        write(DataType.BIGINT, keys);
        assertThat(folders).containsExactly("k=__HIVE_DEFAULT_PARTITION__", "k=0", "k=1", "k=2");
        assertThat(keysRead()).isEqualTo(keys);
    }

    @Test
    void timestampsAreSpeltAsSparkSpellsThem() throws IOException {
        List<LocalDateTime> keys =
                List.of(LocalDateTime.parse("2024-03-01T10:00"), LocalDateTime.parse("2024-03-01T10:00:00.5"));
        write(DataType.TIMESTAMP, keys);
        assertThat(folders).containsExactly("k=2024-03-01 10%3A00%3A00", "k=2024-03-01 10%3A00%3A00.5");
        assertThat(keysRead()).isEqualTo(keys);
    }

    @Test
    void valuesThatSortAsEqualShareAFolder() throws IOException {
        write(DataType.DOUBLE, List.of(0.0, -0.0, 0.0, Double.NaN, Double.longBitsToDouble(-1)));
        assertThat(folders).containsExactly("k=0.0", "k=NaN");
    }

    @Test
    void refusesValuesThatNoNameCanHold() {
        assertFails(() -> write(DataType.STRING, List.of("")), ErrorCode.INVALID_ARGUMENT, "empty string", "nullif");
        assertFails(() -> write(DataType.STRING, List.of("/".repeat(85))), ErrorCode.INVALID_ARGUMENT, "255 bytes");
        assertFails(() -> write(DataType.STRING, List.of(new byte[] {'a', -1})), ErrorCode.INVALID_ARGUMENT, "UTF-8");
    }

    @Test
    void neverOpensAPartitionTwice() {
        assertThatThrownBy(() -> write(DataType.INT, List.of(1, 2, 1)))
                .hasMessageContaining("k=1 did not arrive together");
    }

    @Test
    void refusesColumnsThatCannotBeFolders() {
        Schema schema = SchemaText.parse("a int, b binary");
        assertThat(partitionBy("A").partitionColumns(schema)).containsExactly(0);
        assertFails(() -> partitionBy("c").partitionColumns(schema), ErrorCode.UNKNOWN_COLUMN, "a, b");
        assertFails(() -> partitionBy("a", "A").partitionColumns(schema), ErrorCode.INVALID_OPTION, "twice");
        assertFails(() -> partitionBy("b").partitionColumns(schema), ErrorCode.TYPE_MISMATCH, "binary");
        assertFails(
                () -> partitionBy("a").partitionColumns(SchemaText.parse("a int")), ErrorCode.INVALID_OPTION, "every");
    }

    private static OutputTarget partitionBy(String... columns) {
        return new OutputTarget(
                new org.apache.hadoop.fs.Path("out"),
                OutputMode.ERROR,
                false,
                false,
                false,
                List.of(columns),
                new WriteOptions(FileFormat.PARQUET, FileCodec.NONE, Map.of()),
                null,
                null);
    }
}
