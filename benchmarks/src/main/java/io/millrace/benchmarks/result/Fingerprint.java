package io.millrace.benchmarks.result;

import io.millrace.benchmarks.data.DuckDb;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What two results must share to agree, whatever their order of rows and columns, their files and their widths. */
public record Fingerprint(List<String> columns, long rows, String checksum) {
    public static Fingerprint of(Path folder, Result result) throws SQLException {
        String rows = DuckDb.rowsIn(folder, result.format(), result.columnTypes());
        try (Connection connection = DuckDb.connect();
                Statement statement = connection.createStatement()) {
            Map<String, String> values = new TreeMap<>();
            try (ResultSet columns = statement.executeQuery("describe from " + rows)) {
                while (columns.next()) {
                    String name = columns.getString("column_name");
                    values.put(name, comparable(name, columns.getString("column_type")));
                }
            }
            try (ResultSet totals = statement.executeQuery("select count(*), coalesce(sum(hash(hash("
                    + String.join(", ", values.values()) + "))), 0) from " + rows)) {
                totals.next();
                return new Fingerprint(List.copyOf(values.keySet()), totals.getLong(1), totals.getString(2));
            }
        }
    }

    /** Averages of money have six decimal places in Spark and Millrace. DuckDB writes those, and sums of integers, as doubles. */
    private static String comparable(String name, String type) {
        String column = '"' + name.replace("\"", "\"\"") + '"';
        if (type.matches("DECIMAL\\(\\d+,([7-9]|\\d\\d)\\)")) {
            return column + "::varchar";
        }
        return type.matches("DECIMAL.*|DOUBLE|TINYINT|SMALLINT|INTEGER|BIGINT") ? column + "::decimal(38, 6)" : column;
    }
}
