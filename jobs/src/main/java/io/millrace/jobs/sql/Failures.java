package io.millrace.jobs.sql;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.DataType;
import java.util.List;
import java.util.Set;

/** Says which expressions are safe to evaluate on rows that the query as written would never give them. */
public final class Failures {
    private static final Set<String> TOTAL = Set.of(
            "=",
            "<>",
            "<",
            "<=",
            ">",
            ">=",
            "<=>",
            "and",
            "or",
            "not",
            "is_null",
            "is_not_null",
            "in",
            "case",
            "try_cast",
            "get_field",
            "to_json",
            "coalesce",
            "greatest",
            "least",
            "isnan",
            "lower",
            "upper",
            "length",
            "substring",
            "trim",
            "ltrim",
            "rtrim",
            "concat",
            "startswith",
            "endswith",
            "contains",
            "year",
            "quarter",
            "month",
            "day",
            "dayofweek",
            "dayofyear",
            "hour",
            "minute",
            "second");

    private Failures() {}

    /** False only if no row can make the expression raise an error. */
    public static boolean canFail(Expr expression) {
        return expression instanceof Expr.Call call
                && (!isTotal(call) || call.arguments().stream().anyMatch(Failures::canFail));
    }

    private static boolean isTotal(Expr.Call call) {
        List<Expr> arguments = call.arguments();
        return switch (call.function()) {
            case "cast" -> isSafeCast(arguments.get(0).type(), call.type());
            case "like", "ilike", "rlike" -> arguments.get(1) instanceof Expr.Literal;
            // A decimal's type holds every result, unless it was cut to 38 digits.
            case "+", "-", "*", "negate" ->
                call.type().isFloating()
                        || (call.type().isDecimal() && call.type().precision() < DataType.MAX_PRECISION);
            case "/" -> call.type().isFloating() && isNonZero(arguments.get(1));
            case "%", "pmod" -> isNonZero(arguments.get(1));
            default -> TOTAL.contains(call.function());
        };
    }

    private static boolean isNonZero(Expr divisor) {
        return divisor instanceof Expr.Literal literal
                && literal.value() instanceof Number number
                && number.doubleValue() != 0;
    }

    private static boolean isSafeCast(DataType from, DataType to) {
        if (from.isNumeric() && to.isNumeric()) {
            return to.isFloating() || (!from.isFloating() && to.scale() >= from.scale() && holdsWholePart(to, from));
        }
        return to.isBytes() || from.kind() == DataType.Kind.NULL || (isTimestamp(from) && isTime(to));
    }

    private static boolean holdsWholePart(DataType to, DataType from) {
        // An integer type holds only some of the numbers that have its most digits.
        return (from.isDecimal() && to.isIntegral())
                ? to.wholeDigits() > from.wholeDigits()
                : to.wholeDigits() >= from.wholeDigits();
    }

    private static boolean isTimestamp(DataType type) {
        return type.kind() == DataType.Kind.TIMESTAMP || type.kind() == DataType.Kind.TIMESTAMP_NTZ;
    }

    private static boolean isTime(DataType type) {
        return isTimestamp(type) || type.kind() == DataType.Kind.DATE;
    }
}
