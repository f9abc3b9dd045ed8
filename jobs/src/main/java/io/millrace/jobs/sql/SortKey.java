package io.millrace.jobs.sql;

import io.millrace.columnar.expr.Expr;
import java.util.List;
import java.util.function.UnaryOperator;

/** One key of an order. Within a {@link Rel}, the value is a column of the input. */
record SortKey(Expr value, boolean descending, boolean nullsFirst) {
    SortKey map(UnaryOperator<Expr> change) {
        return new SortKey(change.apply(value), descending, nullsFirst);
    }

    static List<Expr> values(List<SortKey> keys) {
        return keys.stream().map(SortKey::value).toList();
    }
}
