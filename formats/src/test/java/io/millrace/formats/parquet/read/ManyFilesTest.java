package io.millrace.formats.parquet.read;

import static io.millrace.formats.parquet.read.Scans.assertFails;
import static io.millrace.formats.parquet.read.Scans.open;
import static io.millrace.formats.parquet.read.Scans.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.columnar.batch.Values;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.formats.Scan;
import io.millrace.formats.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.parquet.format.AesGcmV1;
import org.apache.parquet.format.EncryptionAlgorithm;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ManyFilesTest {
    @TempDir
    Path folder;

    private Path write(String name, String select) throws Exception {
        return DuckDb.write(folder.resolve(name), "select " + select);
    }

    private void litter(String... names) throws IOException {
        for (String name : names) {
            Files.createDirectories(folder.resolve(name).getParent());
            Files.writeString(folder.resolve(name), "a,b\n1,2\n3,4\n5,6\n");
        }
    }

    @Test
    void listsFoldersAndGlobsInOrderWithoutHiddenFiles() throws Exception {
        write("t/b", "2 n");
        write("t/a", "1 n");
        write("t/sub/c", "3 n");
        litter("t/_SUCCESS", "t/.hidden", "t/d._COPYING_", "t/_temporary/0/e");
        assertThat(rows(open(folder + "/t"), 1).toString()).isEqualTo("[[1], [2], [3]]");
        assertThat(rows(open(folder + "/t/*"), 1).toString()).isEqualTo("[[1], [2], [3]]");
        assertThat(rows(open(folder + "/t/*/*"), 1).toString()).isEqualTo("[[3]]");
        assertThat(rows(open(folder + "/t/sub", folder + "/t/{b,a}"), 1).toString())
                .isEqualTo("[[3], [1], [2]]");
    }

    @Test
    void takesAnExistingNameLiterally() throws Exception {
        write("a1", "1 n");
        Files.move(write("b", "2 n"), folder.resolve("a[1]"));
        Files.move(
                write("b", "3 n"), Files.createDirectory(folder.resolve("odd")).resolve("10:30 #50%20?"));
        assertThat(rows(open(folder + "/a[1]", folder + "/odd"), 1).toString()).isEqualTo("[[2], [3]]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"missing", "missing*", "missing[", "empty", "empty/*"})
    void reportsAPathWithoutData(String name) throws IOException {
        litter("empty/_SUCCESS");
        assertFails(() -> open(folder + "/" + name), ErrorCode.PATH_NOT_FOUND, name);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "/*", "/*.parquet", "/k=1", "/k=1/*", "/*/*", "/.."})
    void refusesADeltaTableHoweverItIsNamed(String suffix) throws Exception {
        write("t/a.parquet", "1 n");
        write("t/k=1/a.parquet", "1 n");
        litter("t/_delta_log/0.json");
        assertFails(() -> open(folder + "/t" + suffix), ErrorCode.UNSUPPORTED_FILE, "Delta");
    }

    @Test
    void refusesOtherFormatsAndEncryptedFiles() throws Exception {
        litter("text.csv");
        assertFails(() -> open(folder), ErrorCode.UNSUPPORTED_FILE, "text.csv", "not a Parquet file");
        Path file = write("f", "1 n");
        ParquetJava.editFooter(
                file, footer -> footer.setEncryption_algorithm(EncryptionAlgorithm.AES_GCM_V1(new AesGcmV1())));
        assertFails(() -> open(file), ErrorCode.UNSUPPORTED_FILE, "encrypted");
        Files.writeString(file, "PARE............PARE");
        assertFails(() -> open(file), ErrorCode.UNSUPPORTED_FILE, "encrypted");
    }

    @Test
    void matchesColumnsByNameAndFillsInNulls() throws Exception {
        write("1", "1 a, 'x' b");
        write("2", "1 c, 'y' \"B\"");
        write("3", "1 a where false");
        Table table = open(folder);
        assertThat(table.schema()).hasToString("a int, b string, c int");
        assertThat(rows(table, 1).toString()).isEqualTo("[[1, x, null], [null, y, 1]]");
        Expr c = Scans.column(table, "c");
        Schema b = table.schema().select(List.of(1));
        assertThat(Scans.rows(b, Scans.batches(table.scan(List.of(1), Scans.compare(c, "=", 1L)))))
                .containsExactly(List.of("y"));
        assertThat(Scans.rows(b, Scans.batches(table.scan(List.of(1), Scans.call("is_null", c)))))
                .containsExactly(List.of("x"));
    }

    @Test
    void keepsApartNamesThatOneFileDistinguishesByCase() throws IOException {
        ParquetJava.write(folder.resolve("1"), "required int32 A;", writer -> writer, 1, row -> List.of(1));
        ParquetJava.write(
                folder.resolve("2"), "required int32 a; required int32 A;", writer -> writer, 1, row -> List.of(2, 3));
        assertThat(rows(open(folder), 1).toString()).isEqualTo("[[1, null], [3, 2]]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            (-1)::tinyint            | 5000000000           | bigint         | [[-1], [5000000000]]
            (-7)::int                | 0.5::float           | double         | [[-7.0], [0.5]]
            (-12.34)::decimal(4,2)   | 123.456::decimal(6,3)| decimal(6,3)   | [[-12.340], [123.456]]
            -9223372036854775807     | 0.5::decimal(19,19)  | decimal(38,19) | [[-9223372036854775807.0000000000000000000], [0.5000000000000000000]]
            chr(97)                  | 'b'::blob            | binary         | [[61], [62]]
            """)
    void widensWithoutLoss(String first, String second, String type, String values) throws Exception {
        write("1", first + " v");
        write("2", second + " v");
        Table table = open(folder);
        assertThat(table.schema()).hasToString("v " + type);
        assertThat(rows(table, 1).toString()).isEqualTo(values);
        Object firstValue = Values.get(
                table.schema().field(0).type(),
                Scans.batches(Scans.all(table)).get(0).column(0),
                0);
        Scan filtered = table.scan(List.of(0), Scans.compare(Scans.column(table, "v"), "=", firstValue));
        assertThat(Scans.rows(table.schema(), Scans.batches(filtered)))
                .containsExactly(rows(table, 1).get(0));
    }

    @Test
    void namesBothFilesOfAMismatch() throws Exception {
        write("1", "1::int v");
        Path bigint = write("2", "1::bigint v");
        Path real = write("3", "1::double v");
        assertFails(
                () -> open(folder),
                ErrorCode.SCHEMA_MISMATCH,
                "\"v\"",
                "bigint in file:" + bigint,
                "double in file:" + real);
    }
}
