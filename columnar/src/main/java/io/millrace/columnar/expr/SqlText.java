package io.millrace.columnar.expr;

import io.millrace.columnar.type.DataType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Spells expressions as SQL, for plans and messages. */
final class SqlText {
    private static final int ATOM = 7;

    private SqlText() {}

    static String of(Expr.Literal literal) {
        Object value = literal.value();
        if (value == null) {
            return "NULL";
        }
        if (value instanceof byte[] bytes) {
            return "X'" + HexFormat.of().withUpperCase().formatHex(bytes) + "'";
        }
        if (value instanceof String text) {
            return "'" + text.replace("'", "''") + "'";
        }
        if (value instanceof LocalDate) {
            return "DATE '" + value + "'";
        }
        if (value instanceof LocalDateTime) {
            return upper(literal.type()) + " '"
                    + Expressions.cast(literal, DataType.STRING).toString().substring(1);
        }
        return value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString();
    }

    static String of(Expr.Call call) {
        return of(call.function(), call.arguments(), call.type());
    }

    static String of(String function, List<Expr> arguments, DataType type) {
        int level = precedence(function);
        if (arguments.isEmpty()) {
            return function + "()";
        }
        // Spelling it eagerly would do so twice at each level of a chain.
        Supplier<String> first = () -> operand(arguments.get(0), level == ATOM ? 0 : level + 1);
        return switch (function) {
            case "cast", "try_cast" -> upper(function) + "(" + first.get() + " AS " + upper(type) + ")";
            case "get_field" ->
                arguments.size() == 2 && arguments.get(1) instanceof Expr.Literal name
                        ? first.get() + "." + name.value()
                        : function + "(" + join(arguments, ", ", 0) + ")";
            case "not" -> "NOT " + first.get();
            case "negate" -> "-" + first.get();
            case "is_null" -> first.get() + " IS NULL";
            case "is_not_null" -> first.get() + " IS NOT NULL";
            case "in" -> first.get() + " IN (" + join(arguments.subList(1, arguments.size()), ", ", 0) + ")";
            case "case" -> caseText(arguments);
            case "like", "ilike" ->
                arguments.size() == 3
                        ? of(function, arguments.subList(0, 2), type) + " ESCAPE " + arguments.get(2)
                        : join(arguments, " " + upper(function) + " ", level + 1);
            default ->
                level == ATOM
                        ? function + "(" + join(arguments, ", ", 0) + ")"
                        : join(arguments, " " + upper(function) + " ", level + 1);
        };
    }

    private static String caseText(List<Expr> arguments) {
        StringBuilder text = new StringBuilder("CASE");
        for (int i = 0; i < arguments.size(); i++) {
            text.append(i % 2 == 1 ? " THEN " : i == arguments.size() - 1 ? " ELSE " : " WHEN ")
                    .append(arguments.get(i));
        }
        return text.append(" END").toString();
    }

    private static String join(List<Expr> operands, String separator, int level) {
        return operands.stream().map(each -> operand(each, level)).collect(Collectors.joining(separator));
    }

    private static String operand(Expr operand, int level) {
        boolean looser = operand instanceof Expr.Call call && precedence(call.function()) < level;
        return looser ? "(" + operand + ")" : operand.toString();
    }

    private static int precedence(String function) {
        return switch (function) {
            case "or" -> 0;
            case "and" -> 1;
            case "not" -> 2;
            case "=", "<>", "<", "<=", ">", ">=", "<=>", "is_null", "is_not_null", "in", "like", "ilike" -> 3;
            case "+", "-" -> 4;
            case "*", "/", "%", "div" -> 5;
            case "negate" -> 6;
            default -> ATOM;
        };
    }

    private static String upper(Object word) {
        return word.toString().toUpperCase(Locale.ROOT);
    }
}
