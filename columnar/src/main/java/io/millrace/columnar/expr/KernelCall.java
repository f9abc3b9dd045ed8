package io.millrace.columnar.expr;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.core.MillraceException;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Evaluates a call's arguments and hands them to its kernel. */
final class KernelCall extends Node {
    private final Expr.Call call;
    private final List<Node> arguments;
    private final Kernel kernel;
    private final boolean strict;
    /** Spark looks at a divisor, or at the digits to round to, before the number. */
    private final boolean lastFirst;

    /** A {@code strict} call is null wherever an argument is. */
    KernelCall(Expr.Call call, List<Node> arguments, Kernel kernel, boolean strict) {
        this.call = call;
        this.arguments = arguments;
        this.kernel = kernel;
        this.strict = strict;
        this.lastFirst = List.of("/", "%", "div", "pmod", "round", "bround").contains(call.function());
    }

    @Override
    Column evaluate(Frame frame) {
        Column[] columns = new Column[arguments.size()];
        boolean[] nulls = null;
        for (int i = 0; i < columns.length; i++) {
            int argument = lastFirst ? columns.length - 1 - i : i;
            columns[argument] = valueOf(argument, frame, nulls);
            if (strict) {
                nulls = Columns.eitherNull(nulls, columns[argument].nulls(), frame.size());
            }
        }
        return kernel.apply(new Operands(call, columns, frame.size(), nulls));
    }

    /** An argument may fail on a row that an earlier one made null, where Spark would not have evaluated it. */
    private Column valueOf(int argument, Frame frame, boolean @Nullable [] skipped) {
        Node node = arguments.get(argument);
        try {
            return frame.valueOf(node);
        } catch (MillraceException failure) {
            if (skipped == null) {
                throw failure;
            }
            int[] rows = IntStream.range(0, frame.size())
                    .filter(row -> !skipped[row])
                    .toArray();
            Patchwork value = new Patchwork(call.arguments().get(argument).type(), frame.size());
            value.put(rows, frame.subset(rows, rows.length).valueOf(node));
            return value.build();
        }
    }
}
