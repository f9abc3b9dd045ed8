package io.millrace.combiners;

import io.millrace.columnar.expr.Expr;
import java.io.Serializable;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One aggregate of a query.
 *
 * @param function in lower case
 * @param arguments input columns, or literals for parameters such as a percentile: none for {@code count(*)}
 * @param distinct whether equal arguments count once in a group
 * @param filter a boolean column: only rows in which it is true count
 * @param custom the user's function of that name, or null for a built-in one
 */
public record AggregateCall(
        String function,
        List<Expr> arguments,
        boolean distinct,
        Expr.@Nullable ColumnRef filter,
        @Nullable AggregateFunction custom)
        implements Serializable {
    public AggregateCall {
        arguments = List.copyOf(arguments);
    }

    /** A built-in aggregate of all rows. */
    public AggregateCall(String function, List<? extends Expr> arguments) {
        this(function, List.<Expr>copyOf(arguments), false, null, null);
    }

    /** The same aggregate over other columns. {@code change} must keep a column a column. */
    public AggregateCall over(UnaryOperator<Expr> change) {
        return new AggregateCall(
                function,
                arguments.stream().map(change).toList(),
                distinct,
                filter == null ? null : (Expr.ColumnRef) change.apply(filter),
                custom);
    }

    @Override
    public String toString() {
        String list = arguments.stream().map(Expr::toString).collect(Collectors.joining(", "));
        String call = function + "(" + (distinct ? "DISTINCT " : "") + (arguments.isEmpty() ? "*" : list) + ")";
        return filter == null ? call : call + " FILTER (WHERE " + filter + ")";
    }
}
