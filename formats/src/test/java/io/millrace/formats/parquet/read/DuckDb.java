package io.millrace.formats.parquet.read;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Blob;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An independent writer and reader of Parquet. */
final class DuckDb {
    private DuckDb() {}

    static Path write(Path file, String query, String... options) throws SQLException, IOException {
        Files.createDirectories(file.getParent());
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            statement.execute("copy (" + query + ") to " + quote(file) + " (format parquet"
                    + Stream.of(options).map(option -> ", " + option).collect(Collectors.joining()) + ")");
        }
        return file;
    }

    /** The rows of a file, boxed as {@link Scans#rows} boxes them. */
    static List<List<Object>> read(Path file) throws SQLException {
        List<List<Object>> rows = new ArrayList<>();
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery("from read_parquet(" + quote(file) + ")")) {
            int columns = result.getMetaData().getColumnCount();
            while (result.next()) {
                List<Object> row = new ArrayList<>();
                for (int column = 1; column <= columns; column++) {
                    row.add(value(result, column));
                }
                rows.add(row);
            }
        }
        return rows;
    }

    private static Object value(ResultSet result, int column) throws SQLException {
        Object value = result.getObject(column);
        if (value instanceof Blob) {
            return Scans.comparable(result.getBytes(column));
        }
        if (value instanceof Timestamp) {
            return result.getObject(column, LocalDateTime.class);
        }
        if (value instanceof OffsetDateTime time) {
            return time.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime();
        }
        if (value instanceof BigInteger unsigned) {
            return new BigDecimal(unsigned);
        }
        return value instanceof Byte || value instanceof Short || value instanceof Integer
                ? Long.valueOf(((Number) value).longValue())
                : value;
    }

    private static String quote(Path file) {
        return "'" + file.toString().replace("'", "''") + "'";
    }
}
