package io.millrace.jobs.sql;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.formats.Table;
import io.millrace.jobs.plan.PlanNode;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Tables of nulls, ordinary and extreme values, held both as batches and in DuckDB. */
final class RandomRows implements AutoCloseable {
    private static final Map<String, List<String>> VALUES = Map.of(
            "int", List.of("0", "1", "-1", "2", "3", "7", "-40", "2147483647", "-2147483648"),
            "bigint", List.of("0", "1", "-1", "2", "3", "5000000000", "9223372036854775807", "-9223372036854775808"),
            "decimal(9,2)", List.of("0", "1", "-0.01", "2.50", "-3.50", "9999999.99", "-9999999.99"),
            "decimal(24,4)", List.of("0", "1", "2.5", "-0.0005", "99999999999999999999.9999", "-922337203685477.5808"),
            "double", List.of("0.0", "-0.0", "1", "-2.5", "0.1", "1e308", "4.9e-324", "NaN", "Infinity", "-Infinity"),
            "string", List.of("", "a", "A", "ab", "a ", " b_%", "é", "日本", "😀", "\uFFFC", "banana"),
            "date", List.of("1970-01-01", "1969-12-31", "2024-02-29", "2023-01-31", "1582-10-10", "9000-12-31"),
            "boolean", List.of("true", "false"));

    private final Connection duck = DriverManager.getConnection("jdbc:duckdb:");
    private final Map<Table, Batch> batches = new HashMap<>();

    RandomRows() throws SQLException {
        // Its rewrites would move arithmetic across comparisons, and so hide overflows.
        execute("SET threads = 1; PRAGMA disable_optimizer");
    }

    /** Creates a table whose first column, {@code id}, numbers the rows. */
    Table create(String name, String columns, int size, Random random) throws SQLException {
        Table table = FakeTable.of(name, "id int, " + columns);
        List<Column> data = new ArrayList<>();
        List<String> lists = new ArrayList<>();
        for (Field field : table.schema().fields()) {
            List<String> pool = VALUES.get(field.type().toString());
            List<String> texts = IntStream.range(0, size)
                    .mapToObj(row -> data.isEmpty()
                            ? String.valueOf(row)
                            : random.nextInt(6) == 0 ? null : pool.get(random.nextInt(pool.size())))
                    .toList();
            data.add(Values.column(
                    field.type(),
                    texts.stream().map(text -> parse(field.type(), text)).toList()));
            lists.add(texts.stream()
                            .map(text -> text == null ? "NULL" : "'" + text + "'")
                            .collect(Collectors.joining(", ", "unnest([", "])::"))
                    + field.type() + " AS " + field.name());
        }
        execute("CREATE TABLE " + name + " AS SELECT " + String.join(", ", lists));
        batches.put(table, new Batch(size, data));
        return table;
    }

    private static Object parse(DataType type, String text) {
        if (text == null) {
            return null;
        }
        return switch (type.kind()) {
            case DECIMAL -> new BigDecimal(text);
            case DOUBLE -> Double.valueOf(text);
            case DATE -> LocalDate.parse(text);
            case BOOLEAN -> Boolean.valueOf(text);
            case STRING -> text;
            default -> Long.valueOf(text);
        };
    }

    Batch batch(Table table) {
        return batches.get(table);
    }

    /** The rows of a plan over these tables, in the form of {@link #query}. */
    List<List<String>> run(PlanNode plan) {
        return Interpreter.rows(plan, this::batch).stream()
                .map(row -> row.stream().map(RandomRows::text).toList())
                .toList();
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = duck.createStatement()) {
            statement.execute(sql);
        }
    }

    List<List<String>> query(String sql) throws SQLException {
        try (Statement statement = duck.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            List<List<String>> rows = new ArrayList<>();
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(text(result.getObject(column)));
                }
                rows.add(row);
            }
            return rows;
        }
    }

    /** A value in a form that both engines share. They differ in decimal scales, and in which zero a tie keeps. */
    static String text(Object value) {
        if (value instanceof BigDecimal decimal) {
            return decimal.stripTrailingZeros().toPlainString();
        }
        return String.valueOf(value instanceof Double number ? (Object) (number + 0.0) : value);
    }

    @Override
    public void close() throws SQLException {
        duck.close();
    }
}
