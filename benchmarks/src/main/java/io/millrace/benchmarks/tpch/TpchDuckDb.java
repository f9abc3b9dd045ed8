package io.millrace.benchmarks.tpch;

import io.millrace.benchmarks.data.DuckDb;
import io.millrace.benchmarks.data.GeneratedTable;
import io.millrace.benchmarks.process.Trial;
import io.millrace.benchmarks.workload.DuckDbPeer;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Runs a {@link TpchScript} on DuckDB, in a process of its own. */
final class TpchDuckDb {
    private TpchDuckDb() {}

    static ProcessBuilder command(Path script, List<GeneratedTable> tables, Trial trial) {
        List<String> arguments = new ArrayList<>(List.of(script.toString()));
        arguments.addAll(DuckDbPeer.preamble(tables, trial));
        return DuckDbPeer.process(TpchDuckDb.class, arguments);
    }

    /** Takes the script, and then the statements that come before it. */
    public static void main(String[] arguments) throws IOException, SQLException {
        try (Connection connection = DuckDb.connect();
                Statement statement = connection.createStatement()) {
            for (int index = 1; index < arguments.length; index++) {
                statement.execute(arguments[index]);
            }
            for (String query : TpchScript.statements(Path.of(arguments[0]))) {
                try (ResultSet result = statement.executeQuery(query)) {
                    System.out.println(lines(result));
                }
            }
        }
    }

    private static StringJoiner lines(ResultSet result) throws SQLException {
        ResultSetMetaData columns = result.getMetaData();
        String[] cells = new String[columns.getColumnCount()];
        for (int column = 0; column < cells.length; column++) {
            cells[column] = columns.getColumnLabel(column + 1);
        }
        StringJoiner lines = new StringJoiner("\n").add(TpchScript.line(Stream.of(cells)));
        while (result.next()) {
            for (int column = 0; column < cells.length; column++) {
                cells[column] = result.getString(column + 1);
            }
            lines.add(TpchScript.line(Stream.of(cells)));
        }
        return lines;
    }
}
