package io.millrace.benchmarks.data;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;

/** Connections to an in-memory DuckDB, and the pieces of its SQL that carry paths. */
public final class DuckDb {
    private DuckDb() {}

    /** Parquet support is built into the driver, so no extension is ever fetched or loaded. */
    public static Connection connect() throws SQLException {
        Properties settings = new Properties();
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        return DriverManager.getConnection("jdbc:duckdb:", settings);
    }

    public static String literal(Path path) {
        return "'" + path.toString().replace("'", "''") + "'";
    }

    /**
     * The rows of a folder's data files, as they stand in a FROM clause.
     *
     * @param columnTypes may be empty; a CSV file's columns are then text
     */
    public static String rowsIn(Path folder, Format format, Map<String, String> columnTypes) {
        String files = literal(folder.resolve("[!_.]*")) + ", hive_partitioning = false";
        String columns = columnTypes.entrySet().stream()
                .map(column -> "'" + column.getKey() + "': '" + column.getValue() + "'")
                .collect(Collectors.joining(", ", ", columns = {", "}"));
        return switch (format) {
            case PARQUET, ZSTD_PARQUET -> "read_parquet(" + files + ")";
            case CSV ->
                "read_csv(" + files + ", header = true, delim = ',', quote = '\"', escape = '\"'"
                        + (columnTypes.isEmpty() ? ", all_varchar = true" : ", auto_detect = false" + columns) + ")";
            case JSONL -> "read_ndjson(" + files + (columnTypes.isEmpty() ? "" : columns) + ")";
            case TEXT ->
                "read_csv(" + files
                        + ", header = false, delim = e'\\x01', quote = '', escape = '', auto_detect = false,"
                        + " columns = {'line': 'string'})";
        };
    }

    /** The options of COPY that write a format. */
    public static String writing(Format format) {
        return switch (format) {
            case PARQUET, ZSTD_PARQUET -> "format parquet, compression " + format.codec();
            case CSV -> "format csv, header";
            case JSONL -> "format json";
            case TEXT -> "format csv, header false, quote ''";
        };
    }
}
