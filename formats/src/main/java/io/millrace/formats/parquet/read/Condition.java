package io.millrace.formats.parquet.read;

import io.millrace.columnar.expr.Expr;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What statistics can tell of a filter, with every NOT pushed down to the tests of single columns. */
sealed interface Condition {
    /** The outcomes of comparing a value with a constant, as bits. */
    int LESS = 1;

    int EQUAL = 2;
    int GREATER = 4;
    int ANY_OUTCOME = LESS | EQUAL | GREATER;

    /** Any row may pass. */
    record Unknown() implements Condition {}

    record AllOf(List<Condition> parts) implements Condition {}

    record AnyOf(List<Condition> parts) implements Condition {}

    /** A test of one of the table's columns. */
    sealed interface OnColumn extends Condition {
        int column();
    }

    record NullTest(int column, boolean wantsNull) implements OnColumn {}

    /**
     * Passes a value whose comparison with some of the constants, or with all, has one of the accepted outcomes. No
     * comparison with a null constant does.
     */
    record Comparison(int column, int accepted, List<Expr.Literal> constants, boolean withAll) implements OnColumn {}

    static Condition of(@Nullable Expr filter) {
        return filter == null ? new Unknown() : giving(true, filter);
    }

    /** Holds for every row on which the expression has the given result. NULL is neither true nor false. */
    private static Condition giving(boolean result, Expr expr) {
        if (!(expr instanceof Expr.Call call)) {
            return new Unknown();
        }
        List<Expr> arguments = call.arguments();
        return switch (call.function()) {
            case "not" -> giving(!result, arguments.get(0));
            case "and" -> combine(result, result, arguments);
            case "or" -> combine(!result, result, arguments);
            case "is_null" -> nullTest(result, arguments.get(0));
            case "is_not_null" -> nullTest(!result, arguments.get(0));
            case "=", "in" -> comparison(result, EQUAL, arguments);
            case "<>" -> comparison(result, LESS | GREATER, arguments);
            case "<" -> comparison(result, LESS, arguments);
            case "<=" -> comparison(result, LESS | EQUAL, arguments);
            case ">" -> comparison(result, GREATER, arguments);
            case ">=" -> comparison(result, GREATER | EQUAL, arguments);
            default -> new Unknown();
        };
    }

    private static Condition combine(boolean needsAll, boolean result, List<Expr> arguments) {
        List<Condition> parts = new ArrayList<>();
        for (Expr argument : arguments) {
            Condition part = giving(result, argument);
            if (!(part instanceof Unknown)) {
                parts.add(part);
            } else if (!needsAll) {
                return part;
            }
        }
        if (parts.isEmpty()) {
            return new Unknown();
        }
        return needsAll ? new AllOf(parts) : new AnyOf(parts);
    }

    private static Condition nullTest(boolean wantsNull, Expr argument) {
        return argument instanceof Expr.ColumnRef column ? new NullTest(column.index(), wantsNull) : new Unknown();
    }

    private static Condition comparison(boolean result, int outcomes, List<Expr> arguments) {
        if (arguments.size() == 2
                && arguments.get(0) instanceof Expr.Literal
                && arguments.get(1) instanceof Expr.ColumnRef) {
            int mirrored = (outcomes & EQUAL)
                    | ((outcomes & LESS) == 0 ? 0 : GREATER)
                    | ((outcomes & GREATER) == 0 ? 0 : LESS);
            return comparison(result, mirrored, List.of(arguments.get(1), arguments.get(0)));
        }
        if (!(arguments.get(0) instanceof Expr.ColumnRef column)) {
            return new Unknown();
        }
        List<Expr.Literal> constants = new ArrayList<>();
        for (Expr argument : arguments.subList(1, arguments.size())) {
            if (!(argument instanceof Expr.Literal constant)) {
                return new Unknown();
            }
            constants.add(constant);
        }
        return new Comparison(column.index(), result ? outcomes : ANY_OUTCOME & ~outcomes, constants, !result);
    }
}
