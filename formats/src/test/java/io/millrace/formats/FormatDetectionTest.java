package io.millrace.formats;

import static io.millrace.formats.TestTables.assertFails;
import static io.millrace.formats.TestTables.open;
import static io.millrace.formats.TestTables.parquet;
import static io.millrace.formats.TestTables.rows;
import static io.millrace.formats.TestTables.write;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.ErrorCode;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FormatDetectionTest {
    @TempDir
    Path folder;

    private Path gzip(String name, byte[] content) throws IOException {
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(folder.resolve(name)))) {
            out.write(content);
        }
        return folder.resolve(name);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "a.CSV|n/1|n",
                "a.txt|a,b/1,2|line",
                "a.json|{\"n\":1}|n",
                "000000_0|a;b/1;2|a b",
                "data|{\"n\":1,\"m\":2}|n m",
                "words|one/two|line",
                "ids|ORCID,SEQ/1,2|ORCID SEQ",
                "p|PAR1,PAR2/1,2|PAR1 PAR2"
            })
    void findsTheFormatOfTextBySuffixOrElseByContent(String name, String lines, String columns) throws IOException {
        String text = lines.replace('/', '\n') + "\n";
        for (Path file : List.of(write(folder.resolve(name), text), gzip(name + ".gz", text.getBytes(UTF_8)))) {
            assertThat(open(file).schema().names()).containsExactly(columns.split(" ", -1));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"000000_0", "wrong.csv", "a.parquet.gz", "a.snappy"})
    void findsParquetUnderAnyName(String name) throws Exception {
        Path file = parquet(folder.resolve(name), "select 1 n");
        assertThat(rows(open(file))).hasToString("[[1]]");
        assertFails(() -> open(file, "input-format", "csv"), ErrorCode.UNSUPPORTED_FILE, "is Parquet, not CSV");
    }

    @Test
    void optionsOverrideTheName() throws IOException {
        assertThat(rows(open(write(folder.resolve("a.csv"), "a,b\n"), "input-format", "text")))
                .hasToString("[[a,b]]");
        assertThat(rows(open(write(folder.resolve("a.txt"), "a:b\n1:2\n"), "delimiter", ":")))
                .hasToString("[[1, 2]]");
        assertFails(() -> open(folder, "input-format", "orc"), ErrorCode.INVALID_OPTION, "orc");
    }

    @Test
    void refusesAnOptionThatDoesNotApply() throws Exception {
        Path file = parquet(folder.resolve("a.parquet"), "select 1 n");
        assertFails(() -> open(file, "delimiter", ";"), ErrorCode.INVALID_OPTION, "delimiter", "Parquet");
        Path text = write(folder.resolve("a.txt"), "one\ntwo\n");
        assertFails(() -> open(text, "skip-lines", "1"), ErrorCode.INVALID_OPTION, "skip-lines", "plain text");
        Path json = write(folder.resolve("a.jsonl"), "{\"n\":1}\n");
        assertFails(() -> open(json, "no-header", "true"), ErrorCode.INVALID_OPTION, "no-header", "JSON Lines");
    }

    @Test
    void refusesMixedFormats() throws Exception {
        parquet(folder.resolve("t/b"), "select 1 n");
        write(folder.resolve("t/a"), "a,b\n1,2\n");
        assertFails(() -> open(folder.resolve("t")), ErrorCode.UNSUPPORTED_FILE, "t/a is CSV", "t/b is Parquet");
        write(folder.resolve("u/a.csv"), "a,b\n1,2\n");
        write(folder.resolve("u/b.jsonl"), "{}\n");
        assertFails(() -> open(folder.resolve("u")), ErrorCode.UNSUPPORTED_FILE, "a.csv is CSV", "b.jsonl is JSON");
    }

    @ParameterizedTest
    @ValueSource(strings = {"data", "data.csv", "data.txt"})
    void refusesOtherFormatsByNameWhateverTheirSuffix(String name) throws IOException {
        Path file = folder.resolve(name);
        SequenceFile.createWriter(
                        TestTables.CONF,
                        SequenceFile.Writer.file(new org.apache.hadoop.fs.Path(file.toString())),
                        SequenceFile.Writer.keyClass(Text.class),
                        SequenceFile.Writer.valueClass(Text.class))
                .close();
        assertFails(() -> open(file), ErrorCode.UNSUPPORTED_FILE, name, "SequenceFile");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
            zip.putNextEntry(new ZipEntry("xl/workbook.xml"));
        }
        assertFails(() -> open(file, "input-format", "csv"), ErrorCode.UNSUPPORTED_FILE, "spreadsheet");
        Files.writeString(file, "ORC\n\6\n\0", ISO_8859_1);
        assertFails(() -> open(file), ErrorCode.UNSUPPORTED_FILE, "an ORC file");
        Files.writeString(file, "Obj\1\4\26avro.schema", ISO_8859_1);
        assertFails(() -> open(file), ErrorCode.UNSUPPORTED_FILE, "an Avro file");
        gzip(name, "a,b\n".getBytes(UTF_8));
        assertFails(() -> open(file), ErrorCode.UNSUPPORTED_FILE, "compressed", ".gz");
    }

    @Test
    void refusesUnknownBinaryData() throws IOException {
        Path file = write(folder.resolve("blob"), "a,b\0\0\n");
        assertFails(() -> open(file), ErrorCode.UNSUPPORTED_FILE, "binary");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "/*", "/*/*/*", "/k=1/delta_0000002_0000002_0000"})
    void refusesHivesTransactionalFolders(String suffix) throws IOException {
        write(folder.resolve("k=1/delta_0000002_0000002_0000/000000_0"), "1,2\n");
        assertFails(() -> open(folder + suffix), ErrorCode.UNSUPPORTED_FILE, "Hive transactional");
    }

    @Test
    void skipsFilesWithoutBytesUnlessTheyAreNamedAsParquet() throws Exception {
        write(folder.resolve("000000_0"), "");
        assertThat(rows(open(folder))).isEmpty();
        parquet(folder.resolve("k=1/000001_0"), "select 5 n");
        write(folder.resolve("k=1_$folder$"), "");
        assertThat(rows(open(folder))).hasToString("[[5, 1]]");
        write(folder.resolve("k=1/unfinished.parquet"), "");
        assertFails(() -> open(folder), ErrorCode.CORRUPT_FILE, "unfinished.parquet", "empty");
    }

    @Test
    void canRequireTheMarkerOfEachFolderNamed() throws IOException {
        write(folder.resolve("k=1/a.csv"), "n\n1\n");
        write(folder.resolve("k=1/_SUCCESS"), "");
        write(folder.resolve("k=2/a.csv"), "n\n2\n");
        assertThat(rows(open(folder + "/k=1/*.csv", "require-success", "true"))).hasSize(1);
        assertFails(
                () -> open(folder + "/*", "require-success", "true"), ErrorCode.PATH_NOT_FOUND, "k=2 has no _SUCCESS");
        assertFails(() -> open(folder, "require-success", "true"), ErrorCode.PATH_NOT_FOUND, "_SUCCESS");
    }

    @Test
    void textHasPartitionsToo() throws IOException {
        write(folder.resolve("day=007/a.csv"), "1;x\n");
        write(folder.resolve("day=008/a.csv"), "2;y\n");
        Table table = open(folder, "no-header", "true", "schema", "n int, `the text` string, day smallint");
        assertThat(table.schema()).hasToString("n int, the text string, day smallint");
        assertThat(rows(table)).hasToString("[[1, x, 7], [2, y, 8]]");
    }
}
