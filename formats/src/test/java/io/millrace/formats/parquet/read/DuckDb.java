package io.millrace.formats.parquet.read;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Struct;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
        return query("from read_parquet(" + quote(file) + ")");
    }

    static List<List<Object>> query(String query) throws SQLException {
        List<List<Object>> rows = new ArrayList<>();
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query)) {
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
        return value instanceof Timestamp ? result.getObject(column, LocalDateTime.class) : boxed(value);
    }

    private static List<Object> boxedAll(Object[] values) throws SQLException {
        List<Object> boxed = new ArrayList<>();
        for (Object value : values) {
            boxed.add(boxed(value));
        }
        return boxed;
    }

    private static Object boxed(Object value) throws SQLException {
        if (value instanceof Array list) {
            return boxedAll((Object[]) list.getArray());
        }
        if (value instanceof Struct struct) {
            return boxedAll(struct.getAttributes());
        }
        if (value instanceof Map<?, ?> map) {
            Map<Object, Object> entries = new LinkedHashMap<>();
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                entries.put(boxed(entry.getKey()), boxed(entry.getValue()));
            }
            return entries;
        }
        if (value instanceof Blob blob) {
            return Scans.comparable(blob.length() == 0 ? new byte[0] : blob.getBytes(1, (int) blob.length()));
        }
        if (value instanceof Timestamp time) {
            return time.toLocalDateTime();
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

    static String quote(Path file) {
        return "'" + file.toString().replace("'", "''") + "'";
    }
}
