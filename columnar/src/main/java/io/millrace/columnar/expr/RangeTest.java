package io.millrace.columnar.expr;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.LongOrder;
import io.millrace.columnar.batch.Values;
import java.util.List;

/** Filters by comparing an input column with a constant, reading the rows in place. */
final class RangeTest extends Node {
    private final Node general;
    private final Node column;
    private final long least;
    private final long greatest;
    /** 1 to keep the values inside the range, 0 for those outside. */
    private final int inside;

    private RangeTest(Node general, Node column, long least, long greatest, boolean inside) {
        this.general = general;
        this.column = column;
        this.least = least;
        this.greatest = greatest;
        this.inside = inside ? 1 : 0;
    }

    /** The general node for a comparison, with this shortcut if it applies. */
    static Node around(Expr.Call call, List<Node> arguments, Node general) {
        int side = arguments.get(0) instanceof Node.Input ? 0 : 1;
        if (!(arguments.get(side) instanceof Node.Input column)
                || !(call.arguments().get(1 - side) instanceof Expr.Literal literal)
                || literal.value() == null
                || literal.type().isFloating()
                || !(Values.column(literal.type(), List.of(literal.value())) instanceof LongColumn constant)) {
            return general;
        }
        long bound = constant.values()[0];
        String operator = call.function();
        boolean inclusive = operator.contains("=");
        if (operator.equals("=") || operator.equals("<>")) {
            return new RangeTest(general, column, bound, bound, inclusive);
        }
        // A strict comparison keeps what the opposite inclusive one drops.
        boolean keepsSmall = operator.startsWith("<") == (side == 0);
        return keepsSmall == inclusive
                ? new RangeTest(general, column, Long.MIN_VALUE, bound, inclusive)
                : new RangeTest(general, column, bound, Long.MAX_VALUE, inclusive);
    }

    @Override
    Column evaluate(Frame frame) {
        return general.evaluate(frame);
    }

    @Override
    int keepTrue(Frame frame, int[] rows, int count) {
        if (!(frame.valueOf(column) instanceof LongColumn input)) {
            return super.keepTrue(frame, rows, count);
        }
        long[] values = input.values();
        boolean[] nulls = input.nulls();
        long shift = least + Long.MIN_VALUE;
        long limit = greatest - shift;
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            rows[kept] = row;
            kept += nulls != null && nulls[row] ? 0 : (int) LongOrder.isLess(limit, values[row] - shift) ^ inside;
        }
        return kept;
    }
}
