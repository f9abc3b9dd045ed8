package io.millrace.columnar.expr;

import io.millrace.columnar.type.DataType;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.util.List;
import java.util.stream.Collectors;

/** A function and its arguments as the user wrote them, before types are checked. */
record Invocation(String function, List<Expr> arguments) {
    int size() {
        return arguments.size();
    }

    Expr get(int argument) {
        return arguments.get(argument);
    }

    DataType type(int argument) {
        return get(argument).type();
    }

    void requireCount(int least, int most) {
        if (size() < least || size() > most) {
            String count = least == most
                    ? "" + least
                    : most == Integer.MAX_VALUE ? "at least " + least : least + " to " + most;
            throw mismatch("Give it " + count + (least == 1 && most == 1 ? " argument." : " arguments."));
        }
    }

    /** The type in which some of the arguments meet. */
    DataType commonType(List<Expr> some) {
        return TypeRules.common(some.stream().map(Expr::type).toList())
                .orElseThrow(() -> mismatch("They have no common type: CAST them to one."));
    }

    Expr.Call resolved(List<Expr> coerced, DataType type) {
        return new Expr.Call(function, coerced, type);
    }

    MillraceException mismatch(String advice) {
        String types = arguments.stream().map(each -> each.type().toString()).collect(Collectors.joining(", "));
        return new MillraceException(
                ErrorCode.TYPE_MISMATCH,
                SqlText.of(function, arguments, DataType.NULL) + " cannot take (" + types + "). " + advice);
    }

    static List<Expr> castAll(List<Expr> values, DataType type) {
        return values.stream().map(value -> Expressions.cast(value, type)).toList();
    }
}
