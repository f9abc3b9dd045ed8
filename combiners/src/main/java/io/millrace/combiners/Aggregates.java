package io.millrace.combiners;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.DataType;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The aggregate functions, with Spark's result types. */
public final class Aggregates {
    private static final Set<String> NAMES = Set.of("count", "sum", "min", "max", "avg");

    private Aggregates() {}

    public static Set<String> names() {
        return NAMES;
    }

    /** Throws {@code TYPE_MISMATCH} if the function does not take such arguments. */
    public static DataType resultType(String function, List<DataType> argumentTypes) {
        List<Expr.ColumnRef> arguments = argumentTypes.stream()
                .map(type -> new Expr.ColumnRef(0, type.toString(), type))
                .toList();
        return algebra(new AggregateCall(function, arguments)).resultType();
    }

    /** Throws {@code TYPE_MISMATCH} if the function does not take such arguments. */
    public static DataType resultType(AggregateCall call) {
        return algebra(call).resultType();
    }

    static Algebra algebra(AggregateCall call) {
        if (call.distinct() || call.filter() != null || call.custom() != null) {
            throw new MillraceException(ErrorCode.UNSUPPORTED, "Cannot compute " + call + ".");
        }
        if (call.function().equals("count") && call.arguments().isEmpty()) {
            return Algebra.ofFold(new Fold(Fold.Operation.COUNT, null));
        }
        if (call.arguments().size() != 1 || !(call.arguments().get(0) instanceof Expr.ColumnRef argument)) {
            throw mismatch(call, "takes one argument");
        }
        return switch (call.function()) {
            case "count" -> Algebra.ofFold(new Fold(Fold.Operation.COUNT, argument));
            case "min" -> Algebra.ofFold(new Fold(Fold.Operation.MIN, orderable(call, argument)));
            case "max" -> Algebra.ofFold(new Fold(Fold.Operation.MAX, orderable(call, argument)));
            case "sum" -> new Totals(call, numeric(call, argument)).sum();
            case "avg" -> new Totals(call, numeric(call, argument)).average();
            default ->
                throw new MillraceException(
                        ErrorCode.UNKNOWN_FUNCTION,
                        "There is no aggregate " + call.function() + ". Use one of " + new TreeSet<>(NAMES) + ".");
        };
    }

    private static Expr.ColumnRef orderable(AggregateCall call, Expr.ColumnRef argument) {
        if (argument.type().isNested()) {
            throw mismatch(call, "needs a value that has an order");
        }
        return argument;
    }

    private static Expr.ColumnRef numeric(AggregateCall call, Expr.ColumnRef argument) {
        if (!argument.type().isNumeric() && argument.type().kind() != DataType.Kind.NULL) {
            throw mismatch(call, "needs a number. Convert the value with CAST");
        }
        return argument;
    }

    private static MillraceException mismatch(AggregateCall call, String need) {
        return new MillraceException(
                ErrorCode.TYPE_MISMATCH, "Cannot compute " + call + ": " + call.function() + " " + need + ".");
    }
}
