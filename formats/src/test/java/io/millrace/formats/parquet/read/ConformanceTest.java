package io.millrace.formats.parquet.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.millrace.columnar.batch.Batch;
import io.millrace.formats.FileCodec;
import io.millrace.formats.Table;
import io.millrace.formats.parquet.write.ParquetBatchWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Reads the files of the Apache parquet-testing project, where they lie beside the checkout. */
class ConformanceTest {
    private static final Path FILES = Path.of("../../shared/data/parquet");

    @TempDir
    Path folder;

    @TestFactory
    Stream<DynamicTest> everyFileGivesTheExpectedValues() throws IOException {
        assumeTrue(Files.isDirectory(FILES), "../shared/data/parquet is absent");
        try (Stream<Path> listed = Files.list(FILES)) {
            List<Path> files = listed.filter(file -> file.toString().endsWith(".parquet"))
                    .sorted()
                    .toList();
            assertThat(files).isNotEmpty();
            return files.stream()
                    .map(file -> DynamicTest.dynamicTest(file.getFileName().toString(), () -> check(file)));
        }
    }

    private void check(Path file) throws Exception {
        Table table = Scans.open(file.toRealPath());
        List<List<Object>> rows = Scans.rows(table, 1);
        assertThat(Scans.rows(table, 3)).isEqualTo(rows);

        Path expected = FILES.resolve(file.getFileName().toString().replace(".parquet", "_expect.csv"));
        if (Files.exists(expected)) {
            List<List<String>> texts = rows.stream()
                    .map(row -> row.stream()
                            .map(value -> Objects.toString(value, null))
                            .toList())
                    .toList();
            assertThat(texts)
                    .isEqualTo(DuckDb.query(
                            "from read_csv(" + DuckDb.quote(expected) + ", all_varchar = true, header = true)"));
        } else {
            assertThat(rows).isEqualTo(expectedRows(file));
        }

        Path copy = folder.resolve("copy.parquet");
        ParquetBatchWriter writer =
                new ParquetBatchWriter(Files.newOutputStream(copy), table.schema(), FileCodec.NONE, 64 << 20);
        for (Batch batch : Scans.batches(Scans.all(table))) {
            writer.accept(batch);
        }
        writer.finish();
        assertThat(Scans.open(copy).schema()).isEqualTo(table.schema());
        assertThat(Scans.rows(Scans.open(copy), 1)).isEqualTo(rows);
    }

    /** DuckDB's reading, or where it has none, what the files' makers document. */
    private static List<List<Object>> expectedRows(Path file) throws Exception {
        return switch (file.getFileName().toString()) {
            case "hadoop_lz4_compressed.parquet", "non_hadoop_lz4_compressed.parquet" ->
                DuckDb.read(FILES.resolve("lz4_raw_compressed.parquet"));
            case "int96_from_spark.parquet" ->
                Stream.of(
                                1704141296123456L,
                                1704070800000000L,
                                253402225200000000L,
                                1735599600000000L,
                                null,
                                9089380393200000000L)
                        .map(micros -> Collections.<Object>singletonList(
                                micros == null
                                        ? null
                                        : LocalDate.EPOCH.atStartOfDay().plus(micros, ChronoUnit.MICROS)))
                        .toList();
            case "map_no_value.parquet" ->
                Stream.of(1L, 4L, 7L)
                        .map(first -> {
                            List<Long> keys = List.of(first, first + 1, first + 2);
                            Map<Long, Object> nulls = new HashMap<>();
                            keys.forEach(key -> nulls.put(key, null));
                            return List.<Object>of(nulls, keys, keys);
                        })
                        .toList();
            case "byte_stream_split_extended.gzip.parquet" ->
                DuckDb.query("select columns('_plain$') from " + DuckDb.quote(file)).stream()
                        .map(plain -> plain.stream()
                                .flatMap(twin -> Stream.of(twin, twin))
                                .toList())
                        .toList();
            default -> DuckDb.read(file);
        };
    }
}
