package io.millrace.columnar.expr;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.type.DataType;
import java.util.List;

/** CASE: each condition sees only the rows not yet taken, and each result only the rows that chose it. */
final class Case extends Node {
    private final DataType type;
    private final List<Node> arguments;

    Case(DataType type, List<Node> arguments) {
        this.type = type;
        this.arguments = arguments;
    }

    @Override
    Column evaluate(Frame frame) {
        int count = frame.size();
        Patchwork result = new Patchwork(type, count);
        int[] open = Columns.range(0, count);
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
        return result.build();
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
