package io.millrace.combiners;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.DataType;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.util.List;
import java.util.function.Predicate;

/** Checks the arguments of a call as it hands them out. */
record Arguments(AggregateCall call) {
    Arguments count(int least, int most) {
        int count = call.arguments().size();
        if (count < least || count > most) {
            String range = least == most ? Integer.toString(least) : least + " or " + most;
            throw mismatch(most == 1 ? "takes one argument" : "takes " + range + " arguments");
        }
        return this;
    }

    List<Operand> all() {
        return call.arguments().stream()
                .map(value -> new Operand(value, call.filter()))
                .toList();
    }

    Operand any(int index) {
        return all().get(index);
    }

    Operand flat(int index) {
        if (any(index).type().isNested()) {
            throw mismatch("needs a value that can be compared, which a list, a map or a struct cannot");
        }
        return any(index);
    }

    Operand number() {
        return first(DataType::isNumeric, "needs a number. Convert the value with CAST");
    }

    Operand numberOrTime() {
        return first(
                type -> !type.isNested() && !type.isBytes() && type.kind() != DataType.Kind.BOOLEAN,
                "needs a number, a date or a timestamp");
    }

    Operand condition() {
        return first(DataType.BOOLEAN::equals, "needs a condition, such as x > 0")
                .as(DataType.BOOLEAN);
    }

    double fraction() {
        return parameter(1, "a fraction", 0, 1);
    }

    /** A constant in a range. */
    double parameter(int index, String meaning, Number least, Number most) {
        if (call.arguments().get(index) instanceof Expr.Literal literal
                && literal.value() instanceof Number number
                && number.doubleValue() >= least.doubleValue()
                && number.doubleValue() <= most.doubleValue()) {
            return number.doubleValue();
        }
        throw mismatch(
                "needs " + meaning + " as argument " + (index + 1) + ": a constant from " + least + " to " + most);
    }

    boolean has(int index) {
        return index < call.arguments().size();
    }

    private Operand first(Predicate<DataType> accepts, String need) {
        DataType type = any(0).type();
        if (!accepts.test(type) && type.kind() != DataType.Kind.NULL) {
            throw mismatch(need);
        }
        return any(0);
    }

    private MillraceException mismatch(String need) {
        return new MillraceException(
                ErrorCode.TYPE_MISMATCH, "Cannot compute " + call + ": " + call.function() + " " + need + ".");
    }
}
