package io.millrace.formats.output;

import static io.millrace.formats.TestTables.CONF;
import static io.millrace.formats.TestTables.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.formats.FileCodec;
import io.millrace.formats.FileFormat;
import io.millrace.formats.SchemaText;
import io.millrace.formats.TestTables;
import io.millrace.formats.WriteOptions;
import io.millrace.formats.write.BatchWriters;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class KeptDataTest {
    private static final String COLUMNS = "id int, name string";

    @TempDir
    java.nio.file.Path folder;

    private int runs;

    /** Appends one row, with 7 in each number column and x in each string. */
    private void append(FileFormat format, String columns, boolean merge, String... options) throws IOException {
        Map<String, String> given = options.length == 0 ? Map.of() : Map.of(options[0], options[1]);
        WriteOptions write = new WriteOptions(format, FileCodec.NONE, given);
        OutputTarget target = new OutputTarget(
                new Path(folder + "/out"), OutputMode.APPEND, false, false, merge, List.of(), write, null, null);
        Schema schema = SchemaText.parse(columns);
        try (Publication publication =
                Publication.begin(CONF, target, List.of(), schema, () -> "run", store -> store)) {
            Path file = new Path(publication.dataFolder(), "part-" + runs++ + BatchWriters.suffix(write));
            BatchSink sink = BatchWriters.open(file.getFileSystem(CONF).create(file), schema, write, 0, CONF);
            sink.accept(new Batch(
                    1,
                    schema.types().stream()
                            .map(type -> Values.column(type, List.of(type.isBytes() ? "x" : 7)))
                            .toList()));
            sink.finish();
            publication.publish(1);
        }
    }

    private String rows() throws IOException {
        return TestTables.rows(TestTables.open(folder + "/out")).toString();
    }

    @ParameterizedTest
    @EnumSource(names = {"PARQUET", "ARROW", "CSV", "JSONL"})
    void whatIsAcceptedReadsBackAsOneTable(FileFormat format) throws IOException {
        append(format, COLUMNS, false);
        append(format, "NAME string, id int", false);
        assertFails(() -> append(format, "id int, more int", false), ErrorCode.SCHEMA_MISMATCH, "--merge-schema");
        append(format, "id bigint, more int", true);
        assertThat(rows()).isEqualTo("[[7, x, null], [7, x, null], [7, null, 7]]");
    }

    @ParameterizedTest
    @EnumSource(names = {"PARQUET", "ARROW"})
    void typesThatTheReaderCannotMergeAreAlwaysRefused(FileFormat format) throws IOException {
        append(format, COLUMNS, false);
        assertFails(() -> append(format, "id array<int>", true), ErrorCode.SCHEMA_MISMATCH, "No type holds", "\"id\"");
    }

    @ParameterizedTest
    @EnumSource(names = {"ARROW", "CSV", "JSONL", "TEXT"})
    void anotherFormatIsRefused(FileFormat format) throws IOException {
        append(format, "id int", false);
        append(format, "id int", false);
        assertFails(() -> append(FileFormat.PARQUET, "id int", true), ErrorCode.UNSAFE_OUTPUT, "--format");
    }

    @Test
    void anotherDialectOfCsvIsRefused() throws IOException {
        append(FileFormat.CSV, COLUMNS, false, "delimiter", ";");
        append(FileFormat.CSV, COLUMNS, false, "delimiter", ";");
        assertFails(() -> append(FileFormat.CSV, COLUMNS, true), ErrorCode.SCHEMA_MISMATCH, "id;name");
    }

    @Test
    void csvWithAndWithoutAHeaderDoNotMix() throws IOException {
        append(FileFormat.CSV, COLUMNS, false);
        assertFails(
                () -> append(FileFormat.CSV, COLUMNS, true, "header", "false"), ErrorCode.SCHEMA_MISMATCH, "header");
    }

    @Test
    void csvWithoutAHeaderGoesByPosition() throws IOException {
        append(FileFormat.CSV, COLUMNS, false, "header", "false");
        append(FileFormat.CSV, "a int, b string", false, "header", "false");
        assertFails(
                () -> append(FileFormat.CSV, "a int", true, "header", "false"), ErrorCode.SCHEMA_MISMATCH, "position");
        assertFails(() -> append(FileFormat.CSV, COLUMNS, false), ErrorCode.SCHEMA_MISMATCH, "id int");
    }
}
