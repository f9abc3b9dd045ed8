package io.millrace.formats;

import static io.millrace.formats.TestTables.assertFails;
import static io.millrace.formats.TestTables.rows;
import static io.millrace.formats.TestTables.write;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.ErrorCode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileLimitTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"t", "t/*", "t/*/*", "t/a t/b", "t/a/1.txt t/a/2.txt t/b/3.txt"})
    void countsATablesDataFilesHoweverTheyAreNamed(String names) throws IOException {
        for (String file : List.of("a/1.txt", "a/2.txt", "b/3.txt", "a/_SUCCESS", "b/.3.txt.tmp")) {
            write(folder.resolve("t").resolve(file), "line\n");
        }
        List<String> paths =
                Stream.of(names.split(" ", -1)).map(name -> folder + "/" + name).toList();

        assertThat(rows(open(paths, 3))).hasSize(3);
        assertFails(
                () -> open(paths, 2),
                ErrorCode.OUT_OF_MEMORY,
                paths.get(0),
                "more than 2 files",
                "millrace.input.max-files");
    }

    private static Table open(List<String> paths, int limit) throws IOException {
        Configuration conf = new Configuration();
        conf.setInt("millrace.input.max-files", limit);
        return Tables.open(conf, paths, ReadOptions.INFERRED);
    }
}
