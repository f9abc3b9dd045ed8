package io.millrace.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.batch.Values;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;

/** Tables that DuckDB holds and Millrace reads as Parquet, and a comparison of their answers to a query. */
final class SqlOracle implements AutoCloseable {
    final Path folder = Files.createTempDirectory("millrace-sql");
    final Configuration conf = new Configuration();
    private final Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
    private final Map<String, String> tables = new TreeMap<>();

    SqlOracle() throws IOException, SQLException {
        conf.set("hadoop.tmp.dir", folder.resolve("tmp").toString());
        execute("set threads = 1; set autoinstall_known_extensions = false;"
                + " set default_null_order = 'nulls_first_on_asc_last_on_desc'");
    }

    void table(String name, String query) throws SQLException {
        Path file = folder.resolve(name + ".parquet");
        execute("create table %s as %s; copy %1$s to '%s'".formatted(name, query, file));
        tables.put(name, file.toString());
    }

    /** A table from lines whose fields are separated by {@code |}, given each column's name and type. */
    void table(String name, Map<String, String> columns, Iterable<String> lines) throws IOException, SQLException {
        Path text = Files.write(folder.resolve(name + ".txt"), lines);
        String types = columns.entrySet().stream()
                .map(column -> "'%s': '%s'".formatted(column.getKey(), column.getValue()))
                .collect(Collectors.joining(", "));
        table(
                name,
                "from read_csv('%s', delim = '|', quote = '', header = false, auto_detect = false, columns = {%s})"
                        .formatted(text, types));
        Files.delete(text);
    }

    SqlTemplate sql(String query) {
        SqlTemplate template = Millrace.sql(conf, query);
        tables.forEach(template::table);
        return template;
    }

    static List<List<Object>> rows(SqlTemplate template) {
        List<List<Object>> rows = new ArrayList<>();
        template.run(schema -> new BatchSink() {
            @Override
            public void accept(Batch batch) {
                rows.addAll(Values.rows(schema.types(), batch));
            }

            @Override
            public void finish() {}
        });
        return rows;
    }

    List<List<Object>> expected(String query) throws SQLException {
        List<List<Object>> rows = new ArrayList<>();
        try (Statement statement = duckDb.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            while (result.next()) {
                List<Object> row = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    Object value = result.getObject(column);
                    row.add(value instanceof Timestamp time ? time.toLocalDateTime() : value);
                }
                rows.add(row);
            }
        }
        return rows;
    }

    /** The same rows, in any order. */
    void check(String query) throws SQLException {
        check(query, query);
    }

    void check(String query, String inDuckDb) throws SQLException {
        assertThat(difference(rows(sql(query)), expected(inDuckDb))).as(query).isEmpty();
    }

    void checkInOrder(String query) throws SQLException {
        List<List<Object>> actual = rows(sql(query));
        List<List<Object>> expected = expected(query);
        assertThat(difference(actual, expected)).as(query).isEmpty();
        assertThat(inSameOrder(actual, expected)).as("the order of " + query).isTrue();
    }

    static boolean inSameOrder(List<List<Object>> actual, List<List<Object>> expected) {
        return actual.size() == expected.size()
                && IntStream.range(0, actual.size()).allMatch(row -> same(actual.get(row), expected.get(row)));
    }

    /** A few of the rows that only one side has. */
    static List<String> difference(List<List<Object>> actual, List<List<Object>> expected) {
        Deque<List<Object>> missing = new ArrayDeque<>(sorted(expected));
        List<String> faults = new ArrayList<>();
        for (List<Object> row : sorted(actual)) {
            Iterator<List<Object>> candidates = missing.iterator();
            boolean found = false;
            while (!found && candidates.hasNext()) {
                found = same(row, candidates.next());
            }
            if (found) {
                candidates.remove();
            } else if (faults.add("unexpected " + row) && faults.size() == 3) {
                break;
            }
        }
        missing.stream().limit(3).forEach(row -> faults.add("missing " + row));
        return faults;
    }

    /** Only so that most rows find their match at once. */
    private static List<List<Object>> sorted(List<List<Object>> rows) {
        return rows.stream()
                .map(row -> Map.entry(
                        row.stream()
                                .map(value -> String.valueOf(
                                        value instanceof Number number ? (Object) number.longValue() : value))
                                .toList()
                                .toString(),
                        row))
                .sorted(Map.Entry.comparingByKey())
                .map(Map.Entry::getValue)
                .toList();
    }

    private static boolean same(List<Object> ours, List<Object> theirs) {
        return ours.size() == theirs.size()
                && IntStream.range(0, ours.size()).allMatch(column -> sameValue(ours.get(column), theirs.get(column)));
    }

    /** DuckDB gives a double where Spark rounds a quotient to a decimal. All else that is exact must be equal. */
    private static boolean sameValue(Object ours, Object theirs) {
        if (!(ours instanceof Number first && theirs instanceof Number second)) {
            return String.valueOf(ours).equals(String.valueOf(theirs)) && (ours == null) == (theirs == null);
        }
        if (!(first instanceof Double || second instanceof Double)) {
            return new BigDecimal(first.toString()).compareTo(new BigDecimal(second.toString())) == 0;
        }
        double lastDigit = first instanceof BigDecimal decimal ? decimal.ulp().doubleValue() : 0;
        return Math.abs(first.doubleValue() - second.doubleValue())
                <= lastDigit + 1e-9 * (1 + Math.abs(second.doubleValue()));
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = duckDb.createStatement()) {
            statement.execute(sql);
        }
    }

    @Override
    public void close() throws SQLException {
        duckDb.close();
        FileUtil.fullyDelete(folder.toFile());
    }
}
