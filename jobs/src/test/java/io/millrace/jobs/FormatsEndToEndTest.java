package io.millrace.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.columnar.type.DataType;
import io.millrace.core.RunRecord;
import io.millrace.formats.FileCodec;
import io.millrace.formats.FileFormat;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormatsEndToEndTest {
    private Oracle oracle;

    @BeforeEach
    void open() throws Exception {
        oracle = new Oracle();
    }

    @AfterEach
    void close() throws Exception {
        oracle.close();
    }

    @ParameterizedTest
    @CsvSource({
        "CSV,NONE",
        "CSV,GZIP",
        "CSV,BZIP2",
        "CSV,SNAPPY",
        "JSONL,NONE",
        "JSONL,ZSTD",
        "JSONL,LZ4",
        "ARROW,NONE",
        "PARQUET,ZSTD"
    })
    void whatIsWrittenReadsBackToTheSameRows(FileFormat format, FileCodec codec) throws Exception {
        String table = oracle.table(
                "t",
                "i, nullif(i % 5, 0) as n, (i / 8)::decimal(12,3) as money, date '2020-01-01' + i::int as day,"
                        + " (['', 'a,b', 'say \"hi\"', 'two' || chr(10) || 'lines', ' é ', '=1+1', null])[1 + i % 7] as text",
                20_000);
        org.apache.hadoop.fs.Path written = oracle.newOutput();
        Millrace.convert(oracle.conf, List.of(table))
                .format(format)
                .codec(codec)
                .output(written)
                .run();

        oracle.check(Millrace.convert(oracle.conf, List.of(written.toString())).splitSize(50_000), "from t");
    }

    @Test
    void quotedTextThatLooksLikeRowsIsReadExactlyAtAnySplitSize() throws Exception {
        String lookalike =
                IntStream.range(0, 3000).mapToObj(row -> row + ",fake\n").collect(Collectors.joining());
        String csv = file("t.csv", "id,note\n1,plain\n2,\"" + lookalike + "\"\n3,plain\n");

        for (long size : new long[] {3000, 10_000, 1 << 20}) {
            oracle.check(
                    Millrace.convert(oracle.conf, List.of(csv))
                            .select("id, length(note) as length")
                            .splitSize(size),
                    "values (1, 5), (2, " + lookalike.length() + "), (3, 5)");
        }
    }

    @Test
    void aValueThatInferenceDidNotSeeWidensItsColumn() throws Exception {
        String csv = file("t.csv", numbers(1_000_000, row -> row == 777_777 ? "7,A-17" : null));

        oracle.check(
                Millrace.convert(oracle.conf, List.of(csv)).where("k = 7").select("cast(v as string) as v"),
                "values ('7'), ('A-17')");
    }

    @Test
    void malformedRecordsAreSkippedUpToTheLimitAndKept() throws Exception {
        List<String> csv = List.of(file("t.csv", numbers(100_000, row -> row % 25_000 == 24_000 ? "1,2,3" : null)));
        Supplier<AggregateTemplate> count = () ->
                Millrace.aggregate(oracle.conf, csv).aggregate("count(v) as n").splitSize(200_000);

        assertThatThrownBy(count.get().output(oracle.newOutput())::run)
                .hasMessageContainingAll("MALFORMED_RECORD", "t.csv", "--max-bad-records");
        for (String tooFew : List.of("3", "0.003%")) {
            assertThatThrownBy(count.get().maxBadRecords(tooFew).output(oracle.newOutput())::run)
                    .hasMessageContaining("over --max-bad-records");
        }
        assertThat(oracle.folder.toFile().list()).containsExactlyInAnyOrder("t.csv", "tmp");

        for (String enough : List.of("4", "0.004%")) {
            org.apache.hadoop.fs.Path rejects = oracle.newOutput();
            RunRecord record = oracle.check(count.get().maxBadRecords(enough).rejects(rejects), "select 99996");

            assertThat(record.rowsRejected()).isEqualTo(4);
            assertThat(oracle.rows(
                            "select record, count(distinct position) from '" + rejects + "/*.jsonl' group by all"))
                    .containsExactly("1,2,3|4");
        }
    }

    @Test
    void aCatalogNamesTablesAndTheirOptions() throws Exception {
        String users = file("users.dat", "1|ann\n2|bo\n");
        String catalog = file(
                "catalog.yaml",
                "tables:\n  users: {path: '" + users + "', input-format: csv, delimiter: '|', no-header: true}\n");
        String visits = file("visits.jsonl", "{\"user\": 2, \"page\": {\"path\": \"/a\"}}\n{\"user\": 3}\n");

        oracle.check(
                Millrace.join(oracle.conf, "users", visits)
                        .catalog(new org.apache.hadoop.fs.Path(catalog))
                        .on("l._c0 = r.user")
                        .select("_c1, page.path as path"),
                "select 'bo', '/a'");
    }

    @Test
    void wordsAreSplitOnAnyWhiteSpace() throws Exception {
        String text = file("words.csv", "a,b  é\ta,b\r\n\n  é x\fx\nx");

        oracle.check(Millrace.wordCount(oracle.conf, List.of(text)), "values ('a,b', 2), ('é', 2), ('x', 3)");
        oracle.check(
                Millrace.wordCount(oracle.conf, List.of(text))
                        .where("count > 2")
                        .select("word"),
                "select 'x'");
    }

    @Test
    void wordsAreCountedInPartitionFoldersAndInParquet() throws Exception {
        Files.createDirectories(oracle.folder.resolve("logs/day=1"));
        file("logs/day=1/a.txt", "x y x\n");
        String parquet = oracle.table("t", "'x y x' as text", 1);

        for (String input : List.of(oracle.folder.resolve("logs").toString(), parquet)) {
            oracle.check(Millrace.wordCount(oracle.conf, List.of(input)), "values ('x', 2), ('y', 1)");
        }
    }

    @Test
    void aShareOfBadRecordsCountsLinesNotWords() throws Exception {
        Path text = oracle.folder.resolve("t.txt");
        Files.writeString(text, ("a ".repeat(50) + "\n").repeat(9) + "é\n", StandardCharsets.ISO_8859_1);
        WordCountTemplate count = Millrace.wordCount(oracle.conf, List.of(text.toString()));

        assertThatThrownBy(count.maxBadRecords("9%").output(oracle.newOutput())::run)
                .hasMessageContaining("1 of 10 records");
        oracle.check(count.maxBadRecords("10%"), "select 'a', 450");
    }

    @Test
    void samplingAloneAlsoRecoversFromAWrongType() throws Exception {
        List<String> csv = List.of(file("t.csv", numbers(150_000, row -> row == 111_111 ? "A17,1" : null)));

        assertThat(Millrace.sort(oracle.conf, csv).by("k").reducers(4).explain())
                .contains("Result: k string");
        assertThat(Millrace.histogram(oracle.conf, csv).by("k").report().keys().types())
                .containsExactly(DataType.STRING);
    }

    @Test
    void compressionSettingsReachTheWriter() throws Exception {
        List<String> table = List.of(oracle.table("t", "md5((i % 1000)::varchar) as text", 20_000));
        LongSupplier zstdBytes = () -> {
            org.apache.hadoop.fs.Path output = oracle.newOutput();
            Millrace.convert(oracle.conf, table)
                    .format(FileFormat.CSV)
                    .codec(FileCodec.ZSTD)
                    .output(output)
                    .run();
            return Stream.of(new File(output.toString()).listFiles())
                    .mapToLong(File::length)
                    .sum();
        };
        long withLargeBlocks = zstdBytes.getAsLong();

        oracle.conf.set("millrace.compression.block-size", "16k");

        assertThat(zstdBytes.getAsLong()).isGreaterThan(3 * withLargeBlocks);
    }

    private static String numbers(int rows, IntFunction<String> replacement) {
        return IntStream.range(0, rows)
                .mapToObj(row -> Objects.requireNonNullElse(replacement.apply(row), row + "," + row))
                .collect(Collectors.joining("\n", "k,v\n", "\n"));
    }

    private String file(String name, String content) throws IOException {
        Path file = oracle.folder.resolve(name);
        Files.writeString(file, content);
        return file.toString();
    }
}
