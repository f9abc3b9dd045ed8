package io.millrace.columnar.expr;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.type.DataType;
import java.util.List;

/** CASE and COALESCE, whose arguments are each evaluated only on the rows that reach them. */
final class Conditional extends Node {
    private final DataType type;
    private final boolean coalesces;
    private final List<Node> arguments;

    Conditional(Expr.Call call, List<Node> arguments) {
        this.type = call.type();
        this.coalesces = call.function().equals("coalesce");
        this.arguments = arguments;
    }

    @Override
    Column evaluate(Frame frame) {
        Patchwork result = new Patchwork(type, frame.size());
        int[] open = Columns.range(0, frame.size());
        if (coalesces) {
            coalesce(frame, open, result);
        } else {
            choose(frame, open, result);
        }
        return result.build();
    }

    private void coalesce(Frame frame, int[] open, Patchwork result) {
        int count = open.length;
        for (int argument = 0; argument < arguments.size() && count > 0; argument++) {
            Column part = frame.subset(open, count).valueOf(arguments.get(argument));
            result.put(open, part);
            count = 0;
            for (int i = 0; i < part.size(); i++) {
                open[count] = open[i];
                count += part.isNull(i) ? 1 : 0;
            }
        }
    }

    private void choose(Frame frame, int[] open, Patchwork result) {
        int count = open.length;
        int[] chosen = new int[count];
        int last = arguments.size() - 1;
        for (int branch = 0; branch < last && count > 0; branch += 2) {
            System.arraycopy(open, 0, chosen, 0, count);
            int taken = arguments.get(branch).keepTrue(frame, chosen, count);
            if (taken > 0) {
                result.put(chosen, frame.subset(chosen, taken).valueOf(arguments.get(branch + 1)));
                count = remove(open, count, chosen, taken);
            }
        }
        if (count > 0) {
            result.put(open, frame.subset(open, count).valueOf(arguments.get(last)));
        }
    }

    private static int remove(int[] rows, int count, int[] removed, int removedCount) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            int next = i - kept;
            rows[kept] = row;
            kept += next < removedCount && removed[next] == row ? 0 : 1;
        }
        return kept;
    }
}
