package io.millrace.jobs.sql;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expr.ColumnRef;
import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.type.DataType;
import io.millrace.combiners.AggregateCall;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Builds and walks expressions whose columns are identities, as in a {@link Rel}. */
final class Terms {
    static final Expr.Literal TRUE = new Expr.Literal(true, DataType.BOOLEAN);
    static final Expr.Literal FALSE = new Expr.Literal(false, DataType.BOOLEAN);

    private Terms() {}

    static Expr call(String function, Expr... arguments) {
        return Expressions.call(function, List.of(arguments));
    }

    static Expr.Literal integer(long value) {
        return new Expr.Literal(value, DataType.INT);
    }

    static Expr.Literal nullOf(DataType type) {
        return new Expr.Literal(null, type);
    }

    /** The arguments of a call of this function. For any other expression, none. */
    static List<Expr> argumentsOf(String function, Expr expression) {
        return expression instanceof Expr.Call call && call.function().equals(function) ? call.arguments() : List.of();
    }

    static Set<ColumnRef> columns(Expr expression) {
        return columns(List.of(expression));
    }

    /** In the order of their first use. The caller may change the set. */
    static Set<ColumnRef> columns(Collection<? extends Expr> expressions) {
        Set<ColumnRef> columns = new LinkedHashSet<>();
        expressions.forEach(expression -> collect(expression, columns));
        return columns;
    }

    private static void collect(Expr expression, Set<ColumnRef> columns) {
        if (expression instanceof ColumnRef column) {
            columns.add(column);
        } else if (expression instanceof Expr.Call call) {
            call.arguments().forEach(argument -> collect(argument, columns));
        }
    }

    static boolean reads(Expr expression, Set<ColumnRef> columns) {
        return !Collections.disjoint(columns, columns(expression));
    }

    static boolean readsOnly(Expr expression, Set<ColumnRef> columns) {
        return columns.containsAll(columns(expression));
    }

    static int size(Expr expression) {
        return expression instanceof Expr.Call call
                ? 1 + call.arguments().stream().mapToInt(Terms::size).sum()
                : 1;
    }

    /** Puts values of the same types in the place of some columns. */
    static Expr replace(Expr expression, Map<ColumnRef, ? extends Expr> values) {
        return substitute(expression, column -> Objects.<Expr>requireNonNullElse(values.get(column), column));
    }

    static List<Expr> replace(List<Expr> expressions, Map<ColumnRef, ? extends Expr> values) {
        return expressions.stream().map(each -> replace(each, values)).toList();
    }

    /** The same expression with a value of the same type in the place of each column. */
    static Expr substitute(Expr expression, Function<ColumnRef, Expr> columns) {
        return expression instanceof ColumnRef column
                ? columns.apply(column)
                : mapArguments(expression, argument -> substitute(argument, columns));
    }

    /** The same aggregate with another column in the place of each that it reads. */
    static AggregateCall substitute(AggregateCall call, UnaryOperator<ColumnRef> columns) {
        return call.over(operand -> substitute(operand, columns::apply));
    }

    /** Changes the arguments of a call, but not their types. A call that becomes constant is folded. */
    private static Expr mapArguments(Expr expression, UnaryOperator<Expr> change) {
        if (!(expression instanceof Expr.Call call)) {
            return expression;
        }
        List<Expr> arguments = new ArrayList<>();
        for (Expr argument : call.arguments()) {
            arguments.add(change.apply(argument));
        }
        return Expressions.fold(new Expr.Call(call.function(), arguments, call.type()));
    }
}
