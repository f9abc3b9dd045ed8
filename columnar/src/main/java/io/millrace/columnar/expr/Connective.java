package io.millrace.columnar.expr;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.LongColumn;
import java.util.Arrays;
import java.util.List;

/** Three-valued AND and OR. An operand is evaluated only on the rows that those before it left open. */
final class Connective extends Node {
    /** The value of an operand that settles a row: 1 for OR, 0 for AND. */
    private final long decisive;

    private final List<Node> operands;

    Connective(boolean isOr, List<Node> operands) {
        this.decisive = isOr ? 1 : 0;
        this.operands = operands;
    }

    @Override
    Column evaluate(Frame frame) {
        int size = frame.size();
        long[] result = new long[size];
        Arrays.fill(result, decisive);
        boolean[] unknown = null;
        int[] open = Columns.range(0, size);
        int count = size;
        for (int operand = 0; operand < operands.size() && count > 0; operand++) {
            LongColumn truth = (LongColumn) frame.subset(open, count).valueOf(operands.get(operand));
            long[] values = truth.values();
            if (unknown == null && truth.nulls() != null) {
                unknown = new boolean[size];
            }
            int left = 0;
            for (int i = 0; i < count; i++) {
                int row = open[i];
                boolean isNull = truth.isNull(i);
                int stays = isNull ? 1 : (int) (values[i] ^ decisive);
                if (unknown != null) {
                    unknown[row] = isNull || (unknown[row] && stays != 0);
                }
                open[left] = row;
                left += stays;
            }
            count = left;
        }
        for (int i = 0; i < count; i++) {
            result[open[i]] = decisive ^ 1;
        }
        return new LongColumn(size, result, unknown);
    }

    @Override
    int keepTrue(Frame frame, int[] rows, int count) {
        if (decisive == 1) {
            return super.keepTrue(frame, rows, count);
        }
        int kept = count;
        for (int operand = 0; operand < operands.size() && kept > 0; operand++) {
            kept = operands.get(operand).keepTrue(frame, rows, kept);
        }
        return kept;
    }
}
