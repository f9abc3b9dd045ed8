package io.millrace.benchmarks;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;

/** Connections to an in-memory DuckDB, and the pieces of its SQL that carry paths. */
final class DuckDb {
    private DuckDb() {}

    /** Parquet support is built into the driver, so no extension is ever fetched or loaded. */
    static Connection connect() throws SQLException {
        Properties settings = new Properties();
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        return DriverManager.getConnection("jdbc:duckdb:", settings);
    }

    static String literal(Path path) {
        return "'" + path.toString().replace("'", "''") + "'";
    }

    static String parquetIn(Path folder) {
        return "read_parquet(" + literal(folder.resolve("*.parquet")) + ", hive_partitioning = false)";
    }
}
