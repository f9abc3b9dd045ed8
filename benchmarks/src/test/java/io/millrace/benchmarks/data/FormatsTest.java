package io.millrace.benchmarks.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.benchmarks.result.Fingerprint;
import io.millrace.benchmarks.result.Result;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FormatsTest {
    @TempDir
    Path data;

    @ParameterizedTest
    @EnumSource(names = {"CSV", "JSONL"})
    void aTableHasTheSameRowsInEveryFormat(Format format) throws Exception {
        GeneratedTable parquet = ShopTables.accounts(Size.TINY);
        GeneratedTable text = parquet.as(format);
        parquet.generateIn(data);
        text.generateIn(data);
        Path copy = write("copy", "from " + DuckDb.rowsIn(text.folderIn(data), format, text.columnTypes()));
        assertThat(Fingerprint.of(copy, Result.PARQUET))
                .isEqualTo(Fingerprint.of(parquet.folderIn(data), Result.PARQUET));
    }

    @ParameterizedTest
    @EnumSource
    void aResultHasTheSameFingerprintInEveryFormat(Format format) throws Exception {
        String lines = "from (values (' a, \"b\" '), ('c\\d')) t(line)";
        Path other = Files.createDirectory(data.resolve("other"));
        Files.writeString(other.resolve("_SUCCESS"), "not data");
        copy(lines, other.resolve("part"), format);
        assertThat(Fingerprint.of(other, new Result(format, List.of())))
                .isEqualTo(Fingerprint.of(write("parquet", lines), Result.PARQUET));
    }

    @Test
    void orderIsCheckedWithinAndAcrossFiles() throws Exception {
        Result sorted = new Result(Format.PARQUET, List.of("a", "b"));
        String low = "from (values (1, 9), (2, 1), (2, 1)) t(a, b)";
        String high = "from (values (2, 2), (3, 0)) t(a, b)";
        sorted.checkOrder(write("sorted", low, high));
        assertThatThrownBy(() -> sorted.checkOrder(write("files swapped", high, low)))
                .isInstanceOf(Result.DisorderException.class);
        assertThatThrownBy(() ->
                        sorted.checkOrder(write("rows swapped", low + " order by a, b desc", high + " order by b")))
                .isInstanceOf(Result.DisorderException.class);
    }

    private Path write(String name, String... queries) throws Exception {
        Path folder = Files.createDirectory(data.resolve(name));
        for (int file = 0; file < queries.length; file++) {
            copy(queries[file], folder.resolve("part-" + file), Format.PARQUET);
        }
        return folder;
    }

    private static void copy(String query, Path file, Format format) throws SQLException {
        try (Connection connection = DuckDb.connect();
                Statement statement = connection.createStatement()) {
            statement.execute("copy (" + query + ") to " + DuckDb.literal(file) + " (" + DuckDb.writing(format) + ")");
        }
    }
}
