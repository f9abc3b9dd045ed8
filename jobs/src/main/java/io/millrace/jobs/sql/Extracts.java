package io.millrace.jobs.sql;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.type.DataType;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.util.List;
import java.util.Locale;

/** {@code EXTRACT(field FROM value)}, in terms of the functions for each field. */
final class Extracts {
    private static final DataType SECONDS = DataType.decimal(8, 6);

    private Extracts() {}

    static Expr extract(List<Expr> arguments) {
        String field = arguments.size() == 2 && arguments.get(0) instanceof Expr.Literal literal
                ? String.valueOf(literal.value()).toLowerCase(Locale.ROOT)
                : "";
        String function = switch (field) {
            case "year", "quarter", "month", "day", "hour", "minute", "second", "dayofweek" -> field;
            case "week" -> "weekofyear";
            case "dow" -> "dayofweek";
            case "doy" -> "dayofyear";
            default ->
                throw new MillraceException(
                        ErrorCode.UNSUPPORTED,
                        "Write EXTRACT(field FROM value), where the field is YEAR, QUARTER, MONTH, WEEK, DAY,"
                                + " DOW, DOY, HOUR, MINUTE or SECOND.");
        };
        Expr whole = Expressions.call(function, List.of(arguments.get(1)));
        return field.equals("second") ? secondsWithFraction(arguments.get(1)) : whole;
    }

    private static Expr secondsWithFraction(Expr time) {
        Expr minute = Expressions.call("date_trunc", List.of(Literals.string("MINUTE"), time));
        Expr micros = Expressions.call("timestampdiff", List.of(Literals.string("MICROSECOND"), minute, time));
        return Expressions.cast(Expressions.call("*", List.of(micros, Literals.number("0.000001"))), SECONDS);
    }
}
