package io.millrace.formats.parquet.read;

import static io.millrace.formats.parquet.read.Scans.call;
import static io.millrace.formats.parquet.read.Scans.column;
import static io.millrace.formats.parquet.read.Scans.compare;
import static io.millrace.formats.parquet.read.Scans.open;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Bytes;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.expr.Expr;
import io.millrace.formats.Scan;
import io.millrace.formats.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.Statistics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SkippingTest {
    private static final List<String> OPERATORS = List.of("=", "<>", "<", "<=", ">", ">=");

    @TempDir
    Path folder;

    @Test
    void keepsEveryMatchWithPageIndexesAndTruncatedBounds() throws Exception {
        Path file = AllTypes.write(
                folder.resolve("f"),
                2400,
                writer -> writer.withPageRowCountLimit(25)
                        .withRowGroupRowCountLimit(300)
                        .withStatisticsTruncateLength(3)
                        .withColumnIndexTruncateLength(3));
        assertThat(checkRandomFilters(open(file), 600)).isGreaterThan(300);
    }

    @Test
    void keepsEveryMatchWhereBoundsLeaveOutNan() throws Exception {
        Path file = DuckDb.write(
                folder.resolve("f"),
                "select i, [1.0, '-0.0'::double, 0.0, 5.0][i // 2048 + 1]::double d from range(8192) t(i)",
                "row_group_size 2048");
        assertThat(checkRandomFilters(open(file), 100)).isGreaterThan(20);
        Path withNan = ParquetJava.write(
                folder.resolve("g"),
                "required double d;",
                writer -> writer,
                2,
                row -> List.of(row == 0 ? 1 : Double.NaN));
        byte[] one = new byte[8];
        Bytes.putLong(one, 0, Double.doubleToLongBits(1));
        ParquetJava.editFooter(withNan, footer -> {
            ColumnChunk chunk = footer.getRow_groups().get(0).getColumns().get(0);
            chunk.getMeta_data()
                    .setStatistics(new Statistics().setMin_value(one).setMax_value(one));
            chunk.unsetColumn_index_length();
        });
        Table table = open(withNan);
        Expr d = column(table, "d");
        assertThat(rowsLeft(table, compare(d, ">", 2.0))).isEqualTo(2);
        assertThat(rowsLeft(table, compare(d, "<>", 1.0))).isEqualTo(2);
        assertThat(rowsLeft(table, compare(d, "=", Double.NaN))).isEqualTo(2);
        assertThat(rowsLeft(table, compare(d, "=", 2.0))).isZero();
    }

    @Test
    void trustsLegacyBoundsOnlyForSignedNumbers() throws Exception {
        Path file = ParquetJava.write(
                folder.resolve("f"),
                "required int32 i; required int32 u (INTEGER(32,false)); required binary s (STRING);",
                writer -> writer,
                3,
                row -> List.of(row, row, List.of("a", "b", "é").get(row)));
        ParquetJava.editFooter(file, footer -> {
            footer.unsetColumn_orders();
            for (ColumnChunk chunk : footer.getRow_groups().get(0).getColumns()) {
                chunk.unsetColumn_index_length();
                chunk.getMeta_data()
                        .setStatistics(new Statistics().setMin(new byte[4]).setMax(new byte[] {2, 0, 0, 0}));
            }
        });
        Table table = open(file);
        assertThat(rowsLeft(table, compare(column(table, "i"), ">", 2L))).isZero();
        assertThat(rowsLeft(table, compare(column(table, "u"), ">", 2L))).isEqualTo(3);
        assertThat(rowsLeft(table, compare(column(table, "s"), "=", "é"))).isEqualTo(3);
    }

    @Test
    void skipsExactlyTheGroupsAndPagesThatCannotMatch() throws Exception {
        Path file = AllTypes.write(
                folder.resolve("f"),
                3000,
                writer -> writer.withPageRowCountLimit(100).withRowGroupRowCountLimit(1000));
        Table table = open(file);
        Expr id = column(table, "id");
        Expr filter =
                call("or", compare(id, "=", 1150L), call("not", compare(id, "<", 2900L)), compare(id, "=", 1750L));
        Scan scan = table.scan(IntStream.range(0, table.schema().size()).boxed().toList(), filter);
        assertThat(scan.describe())
                .isEqualTo("Parquet, 1 file, 22 of 22 columns, 2 of 3 row groups, 300 of 3000 rows"
                        + " (1700 skipped by page indexes)");
        List<List<Object>> all = Scans.rows(table, 1);
        assertThat(Scans.rows(table.schema(), Scans.batches(scan.splits(scan.storedBytes() / 4))))
                .isEqualTo(Stream.of(1100, 1700, 2900)
                        .flatMap(from -> all.subList(from, from + 100).stream())
                        .toList());
        assertThat(rowsLeft(table, call("or", compare(id, "<", 0L), compare(id, "<=>", 5L))))
                .isEqualTo(3000);
        assertThat(table.scan(List.of(0), compare(id, "<", 0L)).splits(1)).isEmpty();
    }

    private static long rowsLeft(Table table, Expr filter) throws IOException {
        return table.scan(List.of(), filter).rows();
    }

    /** Returns how many of the filters skipped rows. The first column numbers the rows. */
    private static int checkRandomFilters(Table table, int filters) throws IOException {
        List<List<Object>> rows = new ArrayList<>();
        for (Batch batch : Scans.batches(Scans.all(table))) {
            rows.addAll(Values.rows(table.schema().types(), batch));
        }
        Random random = new Random(2);
        int skipping = 0;
        for (int i = 0; i < filters; i++) {
            Expr filter = randomFilter(table, rows, random, i % 3);
            long[] ids = Scans.ids(Scans.batches(table.scan(List.of(0), filter)));
            long[] lost = IntStream.range(0, rows.size())
                    .filter(row ->
                            Arrays.binarySearch(ids, row) < 0 && Objects.equals(evaluate(filter, rows.get(row)), true))
                    .asLongStream()
                    .toArray();
            assertThat(lost).as("rows lost by %s", filter).isEmpty();
            skipping += ids.length < rows.size() ? 1 : 0;
        }
        return skipping;
    }

    private static Expr randomFilter(Table table, List<List<Object>> rows, Random random, int depth) {
        if (depth > 0) {
            Expr first = randomFilter(table, rows, random, depth - 1);
            String function = List.of("not", "and", "or").get(random.nextInt(3));
            return function.equals("not")
                    ? call(function, first)
                    : call(function, first, randomFilter(table, rows, random, depth - 1));
        }
        int index = random.nextInt(table.schema().size());
        Expr column = column(table, table.schema().field(index).name());
        Supplier<Expr> literal =
                () -> new Expr.Literal(rows.get(random.nextInt(rows.size())).get(index), column.type());
        String operator = OPERATORS.get(random.nextInt(OPERATORS.size()));
        return switch (random.nextInt(8)) {
            case 0 -> call(random.nextBoolean() ? "is_null" : "is_not_null", column);
            case 1 -> call("in", column, literal.get(), literal.get(), literal.get());
            case 2, 3 -> call(operator, literal.get(), column);
            default -> call(operator, column, literal.get());
        };
    }

    private static Object evaluate(Expr expr, List<Object> row) {
        if (!(expr instanceof Expr.Call call)) {
            return expr instanceof Expr.ColumnRef column ? row.get(column.index()) : ((Expr.Literal) expr).value();
        }
        List<Object> values = call.arguments().stream()
                .map(argument -> evaluate(argument, row))
                .toList();
        Object first = values.get(0);
        return switch (call.function()) {
            case "is_null" -> first == null;
            case "is_not_null" -> first != null;
            case "not" -> first == null ? null : Boolean.valueOf(!(Boolean) first);
            case "and" -> decide(values, false);
            case "or" -> decide(values, true);
            case "in" ->
                decide(
                        values.stream()
                                .skip(1)
                                .<Object>map(value -> holds(first, "=", value))
                                .toList(),
                        true);
            default -> holds(first, call.function(), values.get(1));
        };
    }

    private static Boolean decide(List<Object> values, boolean decisive) {
        if (values.contains(decisive)) {
            return decisive;
        }
        return values.contains(null) ? null : Boolean.valueOf(!decisive);
    }

    private static Boolean holds(Object a, String operator, Object b) {
        if (a == null || b == null) {
            return null;
        }
        int order = sortKey(a).compareTo(sortKey(b));
        return operator.contains(order == 0 ? "=" : order < 0 ? "<" : ">");
    }

    @SuppressWarnings("unchecked")
    private static Comparable<Object> sortKey(Object value) {
        Object key = Scans.comparable(value instanceof String text ? text.getBytes(UTF_8) : value);
        if (value instanceof Float || value instanceof Double) {
            double real = ((Number) value).doubleValue();
            key = real == 0 ? 0.0 : real;
        }
        return (Comparable<Object>) key;
    }
}
