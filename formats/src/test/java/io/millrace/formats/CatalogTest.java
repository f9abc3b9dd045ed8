package io.millrace.formats;

import static io.millrace.formats.TestTables.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatalogTest {
    @TempDir
    Path folder;

    private Catalog load(String yaml) throws IOException {
        Path file = Files.writeString(folder.resolve("tables.yaml"), yaml);
        return Catalog.load(TestTables.CONF, new org.apache.hadoop.fs.Path(file.toString()));
    }

    @Test
    void takesValuesAsTheyAreWritten() throws IOException {
        Catalog catalog = load("""
                tables:
                  users: {path: in/users.csv, delimiter: ";", null: NO, skip-lines: 010, schema: "@users.txt"}
                  orders:
                    path: [/data/2023, "hdfs://nn/data/2024-*"]
                  2024: /data/year
                """);
        assertThat(catalog.names()).containsExactly("2024", "orders", "users");
        assertThat(catalog.find("USERS"))
                .contains(new Catalog.Entry(
                        List.of("file:" + folder + "/in/users.csv"),
                        Map.of(
                                "delimiter",
                                ";",
                                "null",
                                "NO",
                                "skip-lines",
                                "010",
                                "schema",
                                "@" + folder + "/users.txt")));
        assertThat(catalog.find("orders").orElseThrow().paths()).containsExactly("/data/2023", "hdfs://nn/data/2024-*");
        assertThat(catalog.find("other")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "b: {path: x, delimeter: y}|no read option \"delimeter\"", "b: {delimiter: y}|no path", "A: y|twice",
                "b: {path: x, null: [1]}|single value", "b: \"\"|not a path", "b: c: d|Correct the YAML"
            })
    void namesTheLineOfAMistake(String line, String problem) {
        assertFails(() -> load("tables:\n  a: x\n  " + line), ErrorCode.INVALID_OPTION, "tables.yaml, line 3", problem);
    }

    @Test
    void refusesAFileThatIsNoCatalog() {
        assertFails(() -> load(""), ErrorCode.INVALID_OPTION, "tables");
        assertFails(() -> load("users: x"), ErrorCode.INVALID_OPTION, "tables");
        assertFails(
                () -> Catalog.load(TestTables.CONF, new org.apache.hadoop.fs.Path(folder + "/none")),
                ErrorCode.PATH_NOT_FOUND,
                "none");
    }
}
