package io.millrace.benchmarks.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.expr.Projection;
import io.millrace.columnar.expr.RowFilter;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/** Runs expressions in both engines over every combination of sample values, and collects the differences. */
final class SparkComparison {
    private static final String FAILS = "<error>";

    private final SparkSession spark;
    private final List<String> differences = new ArrayList<>();
    private int valuesCompared;

    SparkComparison(SparkSession spark) {
        this.spark = spark;
    }

    List<String> differences() {
        return differences;
    }

    int valuesCompared() {
        return valuesCompared;
    }

    /** Compares a call written as {@code function(arguments)}. */
    void function(String function, String... arguments) {
        String slots = String.join(", ", Collections.nCopies(arguments.length, "%s"));
        operator(function + "(" + slots + ")", function, arguments);
    }

    void operator(String format, String function, String... arguments) {
        compare(format, operands -> Expressions.call(function, operands), arguments);
    }

    /** Each argument is the name of a sample, or an integer, decimal or quoted literal. */
    void compare(String format, Function<List<Expr>, Expr> build, String... arguments) {
        List<Field> inputs = new ArrayList<>();
        List<Expr> operands = new ArrayList<>();
        List<List<Object>> rows = List.of(List.of());
        for (String argument : arguments) {
            SampleValues.Sample sample = SampleValues.of(argument);
            if (sample == null) {
                operands.add(literal(argument));
            } else {
                String name = argument + "_" + inputs.size();
                operands.add(new Expr.ColumnRef(inputs.size(), name, sample.type()));
                inputs.add(new Field(name, sample.type()));
                rows = product(rows, sample.values());
            }
        }
        String sql = String.format(format, operands.toArray());
        Expr ours = null;
        SparkExpression theirs = null;
        try {
            ours = build.apply(operands);
        } catch (MillraceException refused) {
            assertThat(refused.code()).as(sql).isEqualTo(ErrorCode.TYPE_MISMATCH);
        }
        String theirType;
        try {
            theirs = new SparkExpression(spark, sql, inputs);
            // Millrace has no interval types.
            theirType = theirs.typeName().startsWith("interval") ? FAILS : theirs.typeName();
        } catch (Exception refused) {
            theirType = FAILS;
        }
        String ourType = ours == null ? FAILS : SparkExpression.sqlName(ours.type());
        if (!ourType.equals(theirType)) {
            differences.add(sql + " has type " + ourType + ", in Spark " + theirType);
        } else if (ours != null) {
            if (ours instanceof Expr.Call call && !call.function().endsWith("cast")) {
                assertThat(Expressions.call(call.function(), call.arguments()))
                        .as(sql)
                        .isEqualTo(ours);
            }
            compareValues(sql, ours, theirs, inputs, rows);
        }
    }

    /** Each row is evaluated alone, and then all that succeed together, since a batch's values choose its path. */
    private void compareValues(
            String sql, Expr ours, SparkExpression theirs, List<Field> inputs, List<List<Object>> rows) {
        Projection projection = new Projection(List.of(ours));
        List<List<Object>> goodRows = new ArrayList<>();
        List<String> goodResults = new ArrayList<>();
        for (List<Object> row : rows) {
            String expected;
            try {
                expected = show(theirs.evaluate(row, ours.type()));
            } catch (Exception failure) {
                expected = FAILS;
            }
            String actual;
            try {
                actual = show(Values.get(
                        ours.type(),
                        projection.apply(batch(inputs, List.of(row))).column(0),
                        0));
                goodRows.add(row);
                goodResults.add(actual);
            } catch (MillraceException failure) {

                actual = FAILS;
            }
            valuesCompared++;
            if (!actual.equals(expected)) {
                differences.add(
                        sql + " of " + row.stream().map(SparkComparison::show).toList() + " is " + actual
                                + ", in Spark " + expected);
            }
        }
        Batch together = batch(inputs, goodRows);
        Column results = projection.apply(together).column(0);
        assertThat(IntStream.range(0, results.size()).mapToObj(row -> show(Values.get(ours.type(), results, row))))
                .as(sql)
                .isEqualTo(goodResults);
        if (ours.type().equals(DataType.BOOLEAN)) {
            assertThat(new RowFilter(ours).select(together))
                    .as(sql)
                    .isEqualTo(IntStream.range(0, results.size())
                            .filter(row -> goodResults.get(row).equals("true"))
                            .toArray());
        }
    }

    private static Batch batch(List<Field> inputs, List<List<Object>> rows) {
        List<Column> columns = new ArrayList<>();
        for (Field input : inputs) {
            int index = columns.size();
            columns.add(Values.column(
                    input.type(), rows.stream().map(row -> row.get(index)).toList()));
        }
        return new Batch(rows.size(), columns);
    }

    private static List<List<Object>> product(List<List<Object>> rows, List<Object> values) {
        List<List<Object>> longer = new ArrayList<>();
        for (List<Object> row : rows) {
            for (Object value : values) {
                longer.add(Stream.concat(row.stream(), Stream.of(value)).toList());
            }
        }
        return longer;
    }

    private static Expr literal(String sql) {
        if (sql.startsWith("'")) {
            return new Expr.Literal(sql.substring(1, sql.length() - 1).replace("''", "'"), DataType.STRING);
        }
        if (sql.equals("NULL")) {
            return new Expr.Literal(null, DataType.NULL);
        }
        BigDecimal number = new BigDecimal(sql);
        return number.scale() > 0
                ? new Expr.Literal(
                        number, DataType.decimal(Math.max(number.precision(), number.scale()), number.scale()))
                : new Expr.Literal(
                        number.longValue(), number.longValue() == number.intValue() ? DataType.INT : DataType.BIGINT);
    }

    private static String show(Object value) {
        if (value instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        }
        return value instanceof String ? "'" + value + "'" : String.valueOf(value);
    }
}
