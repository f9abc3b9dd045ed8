package io.millrace.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchReader;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.formats.mapreduce.Serialized;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Makes small tables and reads them the way a job does. */
public final class TestTables {
    public static final Configuration CONF = new Configuration();

    private TestTables() {}

    /** The options are keys and values in turn. */
    public static Table open(Object path, String... options) throws IOException {
        Map<String, String> values = new HashMap<>();
        for (int i = 0; i < options.length; i += 2) {
            values.put(options[i], options[i + 1]);
        }
        return Tables.open(CONF, List.of(path.toString()), ReadOptions.INFERRED.with(values));
    }

    public static Path write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    /** Has DuckDB write the result of a query. */
    public static Path parquet(Path file, String query, String... options) throws IOException, SQLException {
        Files.createDirectories(file.getParent());
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            statement.execute("copy (" + query + ") to '" + file + "' (format parquet"
                    + Stream.of(options).map(option -> ", " + option).collect(Collectors.joining()) + ")");
        }
        return file;
    }

    public static List<List<Object>> rows(Table table) throws IOException {
        List<Integer> all = IntStream.range(0, table.schema().size()).boxed().toList();
        return rows(table.schema(), table.scan(all, null).splits(Long.MAX_VALUE));
    }

    /** Reads copies of the splits, as tasks would receive them. */
    public static List<List<Object>> rows(Schema schema, List<Split> splits) throws IOException {
        List<List<Object>> rows = new ArrayList<>();
        for (Split split : splits) {
            try (BatchReader reader =
                    Serialized.fromBytes(Serialized.toBytes(split), Split.class).open(CONF)) {
                for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
                    rows.addAll(Values.rows(schema.types(), batch));
                }
                assertThat(reader.progress()).isEqualTo(1);
            }
        }
        return rows;
    }

    public static void assertFails(ThrowingCallable action, ErrorCode code, String... words) {
        assertThatThrownBy(action).hasMessageStartingWith(code.name()).hasMessageContainingAll(words);
    }
}
