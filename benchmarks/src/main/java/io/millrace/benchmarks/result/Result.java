package io.millrace.benchmarks.result;

import io.millrace.benchmarks.data.DuckDb;
import io.millrace.benchmarks.data.Format;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;

/**
 * What a workload must leave in its output folder.
 *
 * @param order the columns by which the rows must ascend, through the files in the order of their names; or none
 * @param columnTypes DuckDB's, for text in which engines may spell one value differently; or none
 */
public record Result(Format format, List<String> order, Map<String, String> columnTypes) {
    public static final Result PARQUET = new Result(Format.PARQUET, List.of());

    /** The rows of a result are not in the order that the workload asks for. */
    public static final class DisorderException extends IOException {
        private static final long serialVersionUID = 1;

        public DisorderException(String message) {
            super(message);
        }
    }

    public Result(Format format, List<String> order) {
        this(format, order, Map.of());
    }

    public void checkOrder(Path folder) throws SQLException, DisorderException {
        if (order.isEmpty()) {
            return;
        }
        String key = "row(" + String.join(", ", order) + ")";
        // A window without ORDER BY sees the rows as the scan yields them, and the scan takes files by name.
        String descents = "select count(*) from (select " + key + " < lag(" + key + ") over () as descends from "
                + DuckDb.rowsIn(folder, format, Map.of()) + ") where descends";
        try (Connection connection = DuckDb.connect();
                Statement statement = connection.createStatement();
                ResultSet count = statement.executeQuery(descents)) {
            count.next();
            if (count.getLong(1) > 0) {
                throw new DisorderException(
                        count.getLong(1) + " rows sort before the row above them by " + String.join(", ", order));
            }
        }
    }
}
