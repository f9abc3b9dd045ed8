package io.millrace.columnar.expr;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.type.DataType;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Builds expressions by Spark's ANSI type rules. Nothing else should construct an {@link Expr.Call}. */
public final class Expressions {
    private Expressions() {}

    /**
     * Resolves an operator or function, casts its arguments to the types it needs, and folds constants. A constant
     * whose evaluation fails stays unfolded, and fails only if a row reaches it. The function and arguments of the
     * result resolve to that result again.
     *
     * @throws MillraceException {@code UNKNOWN_FUNCTION} or {@code TYPE_MISMATCH}
     */
    public static Expr call(String function, List<Expr> arguments) {
        return fold(Operators.resolve(new Invocation(function.toLowerCase(Locale.ROOT), arguments)));
    }

    /** A conversion that fails on a value which the type cannot hold. */
    public static Expr cast(Expr value, DataType type) {
        return convert("cast", value, type);
    }

    /** A conversion that gives null for a value which the type cannot hold. */
    public static Expr tryCast(Expr value, DataType type) {
        return convert("try_cast", value, type);
    }

    /**
     * The type in which values of all these types meet, as join keys do. It never rounds a decimal: where 38 digits
     * cannot hold both the widest whole part and the longest fraction it keeps the fraction, so that a cast fails on a
     * huge value instead of making different values equal.
     */
    public static Optional<DataType> commonType(List<DataType> types) {
        int scale = types.stream().mapToInt(DataType::scale).max().orElse(0);
        return TypeRules.common(types).map(type -> type.isDecimal() ? DataType.decimal(type.precision(), scale) : type);
    }

    /** The functions that are called by name, in lower case. */
    public static Set<String> functionNames() {
        return Signatures.names();
    }

    private static Expr convert(String function, Expr value, DataType type) {
        if (value.type().equals(type)) {
            return value;
        }
        if (!TypeRules.canCast(value.type(), type)) {
            throw new MillraceException(
                    ErrorCode.TYPE_MISMATCH,
                    SqlText.of(function, List.of(value), type) + " is not possible: " + value.type()
                            + " does not convert to " + type + ". Use a function that says which conversion is meant.");
        }
        return value.type().kind() == DataType.Kind.NULL
                ? new Expr.Literal(null, type)
                : fold(new Expr.Call(function, List.of(value), type));
    }

    /** A call of constants as its value, unless computing that fails. */
    public static Expr fold(Expr expression) {
        if (!(expression instanceof Expr.Call call) || call.type().isNested() || !isConstant(call)) {
            return expression;
        }
        try {
            Batch value = new Projection(List.of(call)).apply(new Batch(1, List.of()));
            Expr.Literal literal =
                    new Expr.Literal(Values.get(call.type(), value.column(0), 0), call.type(), !isNegativeNumber(call));
            return isFaithful(literal) ? literal : call;
        } catch (MillraceException onlyIfReached) {
            return call;
        }
    }

    /** Spark reads a minus before digits as part of the literal. */
    private static boolean isNegativeNumber(Expr.Call call) {
        return call.function().equals("negate")
                && call.arguments().get(0) instanceof Expr.Literal digits
                && !digits.computed();
    }

    /** Bytes that are not UTF-8 do not survive boxing as a string. */
    private static boolean isFaithful(Expr.Literal literal) {
        return !(literal.value() instanceof String text && text.indexOf('\uFFFD') >= 0);
    }

    private static boolean isConstant(Expr expression) {
        if (expression instanceof Expr.Call call) {
            return call.arguments().stream().allMatch(Expressions::isConstant);
        }
        return expression instanceof Expr.Literal;
    }
}
