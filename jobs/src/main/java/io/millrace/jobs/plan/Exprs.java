package io.millrace.jobs.plan;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.expr.UsedColumns;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Takes expressions apart, and moves them between inputs. */
public final class Exprs {
    private Exprs() {}

    public static Expr.ColumnRef column(Schema schema, int index) {
        Field field = schema.field(index);
        return new Expr.ColumnRef(index, field.name(), field.type());
    }

    public static List<Expr> columns(Schema schema) {
        return IntStream.range(0, schema.size())
                .<Expr>mapToObj(index -> column(schema, index))
                .toList();
    }

    /** The columns that the expressions read, in ascending order. */
    public static NavigableSet<Integer> used(List<? extends Expr> expressions) {
        TreeSet<Integer> columns = new TreeSet<>();
        expressions.forEach(expression -> UsedColumns.add(expression, columns));
        return columns;
    }

    /** The same expression with something else in the place of each column. */
    public static Expr substitute(Expr expression, Function<Expr.ColumnRef, Expr> columns) {
        if (expression instanceof Expr.Call call) {
            List<Expr> arguments = call.arguments().stream()
                    .map(argument -> substitute(argument, columns))
                    .toList();
            return new Expr.Call(call.function(), arguments, call.type());
        }
        return expression instanceof Expr.ColumnRef column ? columns.apply(column) : expression;
    }

    public static Expr renumber(Expr expression, IntUnaryOperator place) {
        return substitute(
                expression,
                column -> new Expr.ColumnRef(place.applyAsInt(column.index()), column.name(), column.type()));
    }

    /** The parts of a condition that must all hold. */
    public static List<Expr> conjuncts(@Nullable Expr condition) {
        if (condition instanceof Expr.Call call && call.function().equals("and")) {
            return call.arguments().stream()
                    .flatMap(part -> conjuncts(part).stream())
                    .toList();
        }
        return condition == null ? List.of() : List.of(condition);
    }

    /** Null for no conditions. */
    public static @Nullable Expr and(List<Expr> conditions) {
        return conditions.stream()
                .reduce((first, second) -> Expressions.call("and", List.of(first, second)))
                .orElse(null);
    }

    public static boolean isCall(Expr expression, String... functions) {
        return expression instanceof Expr.Call call && List.of(functions).contains(call.function());
    }
}
