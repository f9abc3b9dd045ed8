package io.millrace.columnar.expr;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.type.DataType;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The functions that are defined by others, and so need no kernel. */
final class Shorthands {
    private static final Map<String, DataType> CASTS = Map.of(
            "boolean",
            DataType.BOOLEAN,
            "tinyint",
            DataType.TINYINT,
            "smallint",
            DataType.SMALLINT,
            "int",
            DataType.INT,
            "bigint",
            DataType.BIGINT,
            "float",
            DataType.FLOAT,
            "double",
            DataType.DOUBLE,
            "string",
            DataType.STRING,
            "date",
            DataType.DATE,
            "timestamp",
            DataType.TIMESTAMP);

    /** With the number of arguments of each. */
    private static final Map<String, Integer> OTHERS = Map.of(
            "isnull",
            1,
            "isnotnull",
            1,
            "nvl2",
            3,
            "zeroifnull",
            1,
            "nullifzero",
            1,
            "nanvl",
            2,
            "try_divide",
            2,
            "weekday",
            1,
            "degrees",
            1,
            "radians",
            1);

    private Shorthands() {}

    static List<String> names() {
        return Stream.concat(CASTS.keySet().stream(), OTHERS.keySet().stream()).toList();
    }

    static boolean has(String function) {
        return CASTS.containsKey(function) || OTHERS.containsKey(function);
    }

    static Expr resolve(Invocation call) {
        int count = OTHERS.getOrDefault(call.function(), 1);
        call.requireCount(count, count);
        Expr first = call.get(0);
        Expr zero = new Expr.Literal(0L, DataType.INT);
        return switch (call.function()) {
            case "isnull" -> call("is_null", first);
            case "isnotnull" -> call("is_not_null", first);
            case "nvl2" -> call("if", call("is_not_null", first), call.get(1), call.get(2));
            case "zeroifnull" -> call("coalesce", first, zero);
            case "nullifzero" -> call("nullif", first, zero);
            case "nanvl" -> call("if", call("isnan", first), call.get(1), first);
            case "try_divide" -> call("/", first, call("nullif", call.get(1), zero));
            case "weekday" -> call("%", call("+", call("dayofweek", first), integer(5)), integer(7));
            case "degrees" -> call("*", first, new Expr.Literal(Math.toDegrees(1), DataType.DOUBLE));
            case "radians" -> call("*", first, new Expr.Literal(Math.toRadians(1), DataType.DOUBLE));
            default -> Expressions.cast(first, requireNonNull(CASTS.get(call.function())));
        };
    }

    private static Expr integer(long value) {
        return new Expr.Literal(value, DataType.INT);
    }

    private static Expr call(String function, Expr... arguments) {
        return Expressions.call(function, List.of(arguments));
    }
}
