package io.millrace.columnar.expr;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.type.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Short ways to build expressions and read their results. */
final class Exprs {
    private Exprs() {}

    static Expr column(int index, DataType type) {
        return new Expr.ColumnRef(index, String.valueOf((char) ('a' + index)), type);
    }

    /** Arguments that are not expressions become literals. */
    static Expr call(String function, Object... arguments) {
        return Expressions.call(
                function, Arrays.stream(arguments).map(Exprs::expression).toList());
    }

    static Column values(DataType type, Object... values) {
        return Values.column(type, Arrays.asList(values));
    }

    static Batch batch(Column... columns) {
        return new Batch(columns[0].size(), List.of(columns));
    }

    static Column result(Expr expression, Column... columns) {
        return new Projection(List.of(expression)).apply(batch(columns)).column(0);
    }

    static List<Object> evaluate(Expr expression, Column... columns) {
        return boxed(expression.type(), result(expression, columns));
    }

    static List<Object> boxed(DataType type, Column column) {
        return IntStream.range(0, column.size())
                .mapToObj(row -> Values.get(type, column, row))
                .toList();
    }

    private static Expr expression(Object value) {
        if (value instanceof Integer number) {
            return new Expr.Literal(number.longValue(), DataType.INT);
        }
        return value instanceof Expr given
                ? given
                : new Expr.Literal(value, value == null ? DataType.NULL : DataType.STRING);
    }
}
