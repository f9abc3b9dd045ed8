package io.millrace.benchmarks.workload;

import io.millrace.benchmarks.data.DuckDb;
import io.millrace.benchmarks.data.GeneratedTable;
import io.millrace.benchmarks.process.Jvm;
import io.millrace.benchmarks.process.Trial;
import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.duckdb.DuckDBDriver;

/** Runs one query on DuckDB, in a process of its own. */
public final class DuckDbPeer {
    private DuckDbPeer() {}

    static Launcher query(String sql) {
        return (workload, trial) -> {
            List<String> statements = preamble(workload.tables(), trial);
            // Only a single file keeps an order.
            String target = workload.result().order().isEmpty()
                    ? DuckDb.literal(trial.output()) + " (per_thread_output, "
                    : DuckDb.literal(Files.createDirectory(trial.output()).resolve("data")) + " (";
            statements.add("copy (" + sql + ") to " + target
                    + DuckDb.writing(workload.result().format()) + ")");
            return process(DuckDbPeer.class, statements);
        };
    }

    /** The statements that set DuckDB up, and name the tables. */
    public static List<String> preamble(List<GeneratedTable> tables, Trial trial) {
        List<String> statements = new ArrayList<>(List.of(
                "set threads = " + Runtime.getRuntime().availableProcessors(),
                "set memory_limit = '" + trial.heapMegabytes() + "MiB'",
                "set preserve_insertion_order = false",
                "set temp_directory = " + DuckDb.literal(trial.spillFolder())));
        for (GeneratedTable table : tables) {
            statements.add("create view " + table.name() + " as from "
                    + DuckDb.rowsIn(table.folderIn(trial.dataFolder()), table.format(), table.columnTypes()));
        }
        return statements;
    }

    public static ProcessBuilder process(Class<?> main, List<String> arguments) {
        // Opening Spark's two hundred jars would count against DuckDB's time.
        String classPath = location(DuckDbPeer.class) + File.pathSeparator + location(DuckDBDriver.class);
        return Jvm.running(List.of(), classPath, main, arguments);
    }

    private static Path location(Class<?> type) {
        try {
            return Path.of(
                    type.getProtectionDomain().getCodeSource().getLocation().toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException("Cannot locate " + type, e);
        }
    }

    public static void main(String[] statements) throws SQLException {
        try (Connection connection = DuckDb.connect()) {
            for (String sql : statements) {
                try (Statement statement = connection.createStatement()) {
                    statement.execute(sql);
                }
            }
        }
    }
}
