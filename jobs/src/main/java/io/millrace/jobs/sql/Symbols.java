package io.millrace.jobs.sql;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expr.ColumnRef;
import io.millrace.columnar.type.DataType;
import java.util.Collection;
import java.util.List;

/** Gives out the columns of one query. */
final class Symbols {
    private static final int LONGEST_NAME = 120;

    private int count;

    ColumnRef fresh(String name, DataType type) {
        return new ColumnRef(count++, name, type);
    }

    /** A new column to hold a value. Its name is cut, since names are made of names and could double at each step. */
    ColumnRef fresh(Expr value) {
        String text = value.toString();
        return fresh(text.length() > LONGEST_NAME ? text.substring(0, LONGEST_NAME) + "..." : text, value.type());
    }

    List<ColumnRef> freshFor(Collection<? extends Expr> values) {
        return values.stream().map(this::fresh).toList();
    }
}
