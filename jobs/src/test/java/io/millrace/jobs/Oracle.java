package io.millrace.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.RunRecord;
import io.millrace.formats.ReadOptions;
import io.millrace.formats.Table;
import io.millrace.formats.Tables;
import io.millrace.jobs.plan.PlanNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;

/** A folder of Parquet tables that DuckDB writes, and DuckDB's verdict on what Millrace makes of them. */
final class Oracle implements AutoCloseable {
    /** For each type, values that are likely to be mishandled. */
    static final Map<String, String> AWKWARD_VALUES = new TreeMap<>(Map.of(
            "boolean", "'true', 'false'",
            "tinyint", "'-128', '127', '0', '1'",
            "integer", "'-2147483648', '2147483647', '0', '-1', '7'",
            "bigint", "'-9223372036854775808', '9223372036854775807', '0', '4294967296', '7'",
            "double", "'nan', 'inf', '-inf', '0.0', '-0.0', '1e308', '5e-324'",
            "decimal(9,2)", "'-9999999.99', '9999999.99', '0', '-12.34'",
            "decimal(38,4)",
                    "'-" + "9".repeat(34) + ".9999', '" + "9".repeat(34)
                            + ".9999', '1844674407370955.1616', '0', '-0.0001'",
            "varchar", "'', ' ', 'a', 'A', 'é', '😀', 'sixteen bytes ok', 'a value that is longer than sixteen bytes'",
            "date", "'0001-01-01', '9999-12-31', '1969-12-31', '1970-01-01'",
            "timestamp", "'0001-01-01 00:00:00', '9999-12-31 23:59:59.999999', '1969-12-31 23:59:59.999999'"));

    final Path folder = Files.createTempDirectory("millrace-test");
    final Configuration conf = new Configuration();
    private final Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
    private int outputs;

    Oracle() throws IOException, SQLException {
        conf.set("hadoop.tmp.dir", folder.resolve("tmp").toString());
        execute("set threads = 1; set autoinstall_known_extensions = false");
    }

    /** SQL for a number below {@code bound} that depends on the row number {@code i} and the salt. */
    static String pick(int salt, int bound) {
        return "cast(hash(i * 1000003 + " + salt + ") % " + bound + " as integer)";
    }

    /** SQL for a column with awkward values, nulls, and about {@code spread} ordinary values. */
    static String column(Random random, String type, int spread) {
        String number = pick(random.nextInt(), spread);
        String ordinary = switch (type) {
            case "boolean" -> number + " % 2 = 0";
            case "tinyint" -> number + " % 100";
            case "varchar" -> "'key ' || " + number;
            case "date", "timestamp" -> "date '2000-01-01' + " + number;
            default -> number;
        };
        // A pick beyond the list gives null.
        String awkward = "([" + AWKWARD_VALUES.get(type) + "])[1 + " + pick(random.nextInt(), 10) + "]";
        return "case when %s = 0 then cast(%s as %s) else cast(%s as %s) end"
                .formatted(pick(random.nextInt(), 12), awkward, type, ordinary, type);
    }

    /** Writes a table of several files and row groups, in the order of {@code i}, and returns its path. */
    String table(String name, String columns, int rows) throws IOException, SQLException {
        Path table = Files.createDirectories(folder.resolve(name));
        for (int file = 0; file < 3; file++) {
            execute("copy (select %s from range(%d, %d) t(i)) to '%s/%d.parquet' (row_group_size 2048)"
                    .formatted(columns, rows * file / 3, rows * (file + 1) / 3, table, file));
        }
        execute("create view " + name + " as from '" + table + "/*.parquet'");
        return table.toString();
    }

    /** The plan that reads every column of a table. */
    PlanNode read(String path) throws IOException {
        Table table = Tables.open(conf, List.of(path), ReadOptions.INFERRED);
        return new PlanNode.Read(
                table, IntStream.range(0, table.schema().size()).boxed().toList(), null);
    }

    org.apache.hadoop.fs.Path newOutput() {
        return new org.apache.hadoop.fs.Path(
                folder.resolve("output-" + outputs++).toString());
    }

    /** Runs the template, and checks its result against the query's. */
    RunRecord check(Template<?> template, String expected) throws SQLException {
        org.apache.hadoop.fs.Path output = newOutput();
        RunRecord record = template.output(output).run();
        assertSameRows(output, expected);
        assertThat(record.rowsWritten())
                .isEqualTo(Long.parseLong(
                        rows("select count(*) from (" + expected + ")").get(0)));
        return record;
    }

    void assertSameRows(org.apache.hadoop.fs.Path output, String expected) throws SQLException {
        execute("create or replace table actual as from '" + output + "/*.parquet'");
        execute("create or replace table expected as " + expected);
        assertThat(rows("(from expected except all from actual) limit 5"))
                .as("rows missing from " + expected)
                .isEmpty();
        assertThat(rows("(from actual except all from expected) limit 5"))
                .as("rows not in " + expected)
                .isEmpty();
    }

    List<String> rows(String query) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Statement statement = duckDb.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            while (result.next()) {
                List<String> values = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    values.add(result.getString(column));
                }
                rows.add(String.join("|", values));
            }
        }
        return rows;
    }

    void execute(String sql) throws SQLException {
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
