package io.millrace.combiners;

import io.millrace.columnar.expr.Expr;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Collectors;

/**
 * One aggregate of a query.
 *
 * @param function in lower case
 * @param arguments the input columns that it reads: none for {@code count(*)}
 */
public record AggregateCall(String function, List<Expr.ColumnRef> arguments) implements Serializable {
    public AggregateCall {
        arguments = List.copyOf(arguments);
    }

    @Override
    public String toString() {
        return function
                + (arguments.isEmpty()
                        ? "(*)"
                        : arguments.stream().map(Expr::toString).collect(Collectors.joining(", ", "(", ")")));
    }
}
