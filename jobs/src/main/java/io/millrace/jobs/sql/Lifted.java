package io.millrace.jobs.sql;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.DataType;

/**
 * What is taken out of the text before Calcite parses it, leaving a parameter in its place. Calcite would give it a
 * meaning of its own, or has no syntax for it.
 */
sealed interface Lifted {
    /** A literal. */
    record Value(Expr.Literal literal) implements Lifted {}

    /** {@code :name}, or a {@code ?}, which is named by its number. */
    record Parameter(String name) implements Lifted {}

    /** The last element of {@code GROUP BY ALL}, or of a list that {@code WITH ROLLUP} or {@code WITH CUBE} follows. */
    enum Word implements Lifted {
        ALL,
        ROLLUP,
        CUBE
    }

    /** The target of a cast. */
    record Type(DataType type) implements Lifted {}

    /** A whole number of months, days or microseconds. */
    record Interval(Unit unit, long amount) implements Lifted {
        /** The amount, which is an int unless it counts microseconds. */
        Expr.Literal literal() {
            return new Expr.Literal(amount, unit == Unit.MICROSECOND ? DataType.BIGINT : DataType.INT);
        }

        /** What an interval counts. Only microseconds turn a date into a timestamp. */
        enum Unit {
            MONTH,
            DAY,
            MICROSECOND
        }
    }

    /**
     * An operator that borrows the precedence of another: {@code a div b} is parsed as {@code a * ? * b}, and {@code a
     * || b} as {@code a + ? + b}.
     */
    record Infix(String function) implements Lifted {}
}
