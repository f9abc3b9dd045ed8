package io.millrace.formats.write;

import static io.millrace.formats.write.Rows.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.DictionaryColumn;
import io.millrace.columnar.batch.PlainSize;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.formats.FileCodec;
import io.millrace.formats.FileFormat;
import io.millrace.formats.ReadOptions;
import io.millrace.formats.SchemaText;
import io.millrace.formats.WriteOptions;
import io.millrace.formats.csv.CsvTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BatchWritersTest {
    private static final Schema PAIR = SchemaText.parse("n int, s string");

    @TempDir
    Path folder;

    private static Batch batch(Schema schema, List<?>... columns) {
        return new Batch(
                columns[0].size(),
                IntStream.range(0, columns.length)
                        .mapToObj(i -> Values.column(schema.field(i).type(), columns[i]))
                        .toList());
    }

    private String text(FileFormat format, Map<String, String> options, Schema schema, Batch... batches)
            throws IOException {
        WriteOptions write = new WriteOptions(format, FileCodec.NONE, options);
        return Files.readString(Rows.write(folder.resolve("out"), schema, write, 1 << 20, batches));
    }

    @Test
    void csvTellsNullFromTheEmptyString() throws IOException {
        Batch rows = batch(PAIR, Arrays.asList(1, 2, null, -4, 5), Arrays.asList("", null, "a,\"b\"", "x\ny", "=1"));
        assertThat(text(FileFormat.CSV, Map.of(), PAIR, rows))
                .isEqualTo("n,s\n1,\"\"\n2,\n,\"a,\"\"b\"\"\"\n-4,\"x\ny\"\n5,=1\n");
        assertThat(text(FileFormat.CSV, Map.of(), PAIR)).isEqualTo("n,s\n");
    }

    @Test
    void csvQuotesWhatLooksLikeItsDelimiterOrItsNull() throws IOException {
        Batch rows = batch(PAIR, Arrays.asList(-1, null, 3), Arrays.asList("NA", "a,b", null));
        assertThat(text(FileFormat.CSV, Map.of("delimiter", "-", "null", "NA", "header", "false"), PAIR, rows))
                .isEqualTo("\"-1\"-\"NA\"\nNA-a,b\n3-NA\n");
    }

    @Test
    void theExcelDialectKeepsFormulasAsText() throws IOException {
        Schema schema = Schema.of(new Field("=n", DataType.INT), new Field("s", DataType.STRING));
        Batch rows = batch(schema, List.of(-1, 2, 3, 4, 5), Arrays.asList("=A1", " +1", "@x", "a;=1", null));
        assertThat(text(FileFormat.CSV, Map.of("dialect", "excel"), schema, rows))
                .isEqualTo("\uFEFF\"'=n\",\"s\"\r\n-1,\"'=A1\"\r\n2,\"' +1\"\r\n3,\"'@x\"\r\n4,\"a;=1\"\r\n5,\r\n");
    }

    @Test
    void nestedValuesAreJsonAndBinaryIsHexadecimal() throws IOException {
        Schema schema = SchemaText.parse("l array<int>, b binary");
        Batch rows = batch(schema, Arrays.asList(List.of(1, 2), null), List.of(new byte[] {1, -1}, new byte[0]));
        assertThat(text(FileFormat.CSV, Map.of(), schema, rows)).isEqualTo("l,b\n\"[1,2]\",01FF\n,\"\"\n");
        assertThat(text(FileFormat.JSONL, Map.of(), schema, rows))
                .isEqualTo("{\"l\":[1,2],\"b\":\"Af8=\"}\n{\"l\":null,\"b\":\"\"}\n");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "CSV   | read_csv(?, allow_quoted_nulls = false, columns = {n: 'bigint', s: 'varchar'}, header = true, auto_detect = false)",
                "JSONL | read_json(?, format = 'newline_delimited', columns = {n: 'bigint', s: 'varchar'})"
            })
    void duckDbReadsAwkwardStringsBack(FileFormat format, String reader) throws IOException, SQLException {
        Schema schema = SchemaText.parse("n bigint, s string");
        Batch rows = Rows.random(schema, 20_000);
        text(format, Map.of(), schema, rows);
        List<String> seen = new ArrayList<>();
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery("from " + reader.replace("?", "'" + folder + "/out'"))) {
            while (result.next()) {
                seen.add(result.getLong(1) + "|" + Objects.toString(result.getString(2), "∅"));
            }
        }
        assertThat(seen).isEqualTo(Rows.spelled(schema, List.of(rows)));
    }

    @ParameterizedTest
    @CsvSource({"out.csv, ''", "out.tsv.zst, ''", "out.csv.gz, NA"})
    void csvOfEveryFlatTypeReadsBackToTheSameRows(String name, String nullText) throws IOException {
        Schema flat = new Schema(Rows.EVERY_TYPE.fields().stream()
                .filter(field -> !field.type().isNested())
                .toList());
        Batch rows = Rows.random(flat, 2000);
        Map<String, String> options = nullText.isEmpty() ? Map.of() : Map.of("null", nullText);
        Path file =
                Rows.write(folder.resolve(name), flat, BatchWriters.options(name, null, null, options), 1 << 20, rows);
        ReadOptions typed = ReadOptions.INFERRED.with(options).with(Map.of("schema", flat.toString()));
        assertThat(Rows.read(CsvTable.open(Rows.CONF, name, Rows.statuses(file), typed)))
                .isEqualTo(Rows.spelled(flat, List.of(rows)));
    }

    @Test
    void csvOfOneColumnReadsBackWithItsNulls() throws IOException {
        Schema one = PAIR.select(List.of(1));
        Batch rows = batch(one, Arrays.asList(null, "a;b", "", "# c", null, " ", "\\N", null));
        text(FileFormat.CSV, Map.of(), one, rows);
        assertThat(Rows.read(
                        CsvTable.open(Rows.CONF, "out", Rows.statuses(folder.resolve("out")), ReadOptions.INFERRED)))
                .isEqualTo(Rows.spelled(one, List.of(rows)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"a;b;c;d", "a|b|c", "a\tb\tc", "# a", "x"})
    void csvReadsBackThoughEveryRowLooksLikeAnotherLayout(String value) throws IOException {
        Schema schema = SchemaText.parse("s string, n int");
        Batch rows = batch(schema, Collections.nCopies(30, value), Collections.nCopies(30, 1));
        text(FileFormat.CSV, Map.of(), schema, rows);
        assertThat(Rows.read(
                        CsvTable.open(Rows.CONF, "out", Rows.statuses(folder.resolve("out")), ReadOptions.INFERRED)))
                .isEqualTo(Rows.spelled(schema, List.of(rows)));
    }

    @Test
    void aLongValueRepeatedByADictionaryIsWrittenAFewRowsAtATime() throws IOException {
        BytesColumn entry = (BytesColumn) Values.column(DataType.STRING, List.of("x".repeat(1 << 20)));
        Batch rows = new Batch(3000, List.of(new DictionaryColumn(3000, new int[3000], entry, null)));
        List<Integer> sizes = new ArrayList<>();
        PlainSize.inParts(rows, part -> sizes.add(part.size()));
        assertThat(sizes).allMatch(size -> size <= 4);
        assertThat(sizes.stream().mapToInt(size -> size).sum()).isEqualTo(3000);

        Batch few = rows.gather(Columns.range(0, 9), 0, 9);
        assertThat(text(FileFormat.TEXT, Map.of(), PAIR.select(List.of(1)), few))
                .isEqualTo(("x".repeat(1 << 20) + "\n").repeat(9));
    }

    @Test
    void plainTextTakesOneColumnWithoutLineBreaks() throws IOException {
        Schema one = PAIR.select(List.of(1));
        assertThat(text(FileFormat.TEXT, Map.of(), one, batch(one, Arrays.asList("a,\"", null, "b"))))
                .isEqualTo("a,\"\n\nb\n");
        assertFails(
                () -> text(FileFormat.TEXT, Map.of(), one, batch(one, List.of("top\nbottom"))),
                ErrorCode.INVALID_ARGUMENT,
                "line break after \"top\"");
        assertFails(() -> text(FileFormat.TEXT, Map.of(), PAIR), ErrorCode.INVALID_OPTION, "one column", "n, s");
    }

    @ParameterizedTest
    @CsvSource({
        "out, PARQUET, .snappy.parquet",
        "csv, PARQUET, .snappy.parquet",
        "a.csv/b, PARQUET, .snappy.parquet",
        "x.zstd.parquet, PARQUET, .zstd.parquet",
        "hdfs://h/x.CSV/, CSV, .csv",
        "x.tsv.gz, CSV, .tsv.gz",
        "x.ndjson.zst, JSONL, .jsonl.zst",
        "x.feather, ARROW, .arrow",
        "x.txt.bz2, TEXT, .txt.bz2"
    })
    void theNameChoosesFormatCodecAndTabs(String name, FileFormat format, String suffix) {
        WriteOptions write = BatchWriters.options(name, null, null, Map.of());
        assertThat(write.format()).isEqualTo(format);
        assertThat(BatchWriters.suffix(write)).isEqualTo(suffix);
    }

    @ParameterizedTest
    @CsvSource({
        "CSV, NONE, delimeter, ;, Use one of delimiter",
        "CSV, NONE, delimiter, ab, one ASCII character",
        "CSV, NONE, header, no, true or false",
        "CSV, NONE, dialect, sheets, standard or excel",
        "CSV, NONE, null, 'a,b', without the delimiter",
        "JSONL, NONE, header, true, jsonl has no output option header",
        "PARQUET, BZIP2, , , Parquet has no bzip2",
        "ARROW, SNAPPY, , , Arrow has no snappy"
    })
    void whatAFormatCannotTakeIsRefused(FileFormat format, FileCodec codec, String key, String value, String words) {
        WriteOptions write = new WriteOptions(format, codec, key == null ? Map.of() : Map.of(key, value));
        assertFails(() -> BatchWriters.check(PAIR, write), ErrorCode.INVALID_OPTION, words);
    }
}
