package io.millrace.columnar.expr;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.LongOrder;
import io.millrace.columnar.batch.WideColumn;
import io.millrace.columnar.type.DataType;
import java.util.List;

/** Comparisons in Spark's order: NaN equals itself and comes last, -0.0 equals 0.0, and strings go by their bytes. */
final class Comparison implements Kernel {
    /** Bits 0, 1 and 2 hold the result for less, equal and greater. */
    private final int outcomes;

    private final boolean nullSafe;

    Comparison(String operator) {
        outcomes = (operator.startsWith("<") ? 1 : 0)
                | (operator.contains("=") ? 2 : 0)
                | (operator.contains(">") ? 4 : 0);
        nullSafe = operator.equals("<=>");
    }

    @Override
    public Column apply(Operands in) {
        Column left = in.column(0);
        Column right = in.column(1);
        long[] out = signs(in.type(0), left, right);
        int accepted = nullSafe ? 2 : outcomes;
        for (int row = 0; row < out.length; row++) {
            out[row] = (accepted >> (out[row] + 1)) & 1;
        }
        if (nullSafe) {
            for (int row = 0; row < out.length; row++) {
                if (left.isNull(row) || right.isNull(row)) {
                    out[row] = left.isNull(row) == right.isNull(row) ? 1 : 0;
                }
            }
        }
        return in.result(out);
    }

    /** GREATEST and LEAST, which skip nulls. */
    static Column extreme(Operands in) {
        int better = in.function().equals("greatest") ? 1 : -1;
        int size = in.size();
        Column best = in.column(0);
        for (int argument = 1; argument < in.count(); argument++) {
            Column next = in.column(argument);
            long[] signs = signs(in.resultType(), next, best);
            int[] sources = new int[size];
            for (int row = 0; row < size; row++) {
                sources[row] = best.isNull(row) || (!next.isNull(row) && signs[row] == better) ? size + row : row;
            }
            best = Columns.concat(List.of(best, next)).gather(sources, 0, size);
        }
        return best;
    }

    /** The values as longs that order as the type does. */
    static long[] orderKeys(DataType type, LongColumn column) {
        if (!type.isFloating()) {
            return column.values();
        }
        long[] keys = new long[column.size()];
        for (int row = 0; row < keys.length; row++) {
            keys[row] = LongOrder.ofDouble(column.values()[row]);
        }
        return keys;
    }

    static int compare(WideColumn left, int leftRow, WideColumn right, int rightRow) {
        int byHigh = Long.compare(left.high()[leftRow], right.high()[rightRow]);
        return byHigh != 0 ? byHigh : Long.compareUnsigned(left.low()[leftRow], right.low()[rightRow]);
    }

    /** -1, 0 or 1 for each row. */
    private static long[] signs(DataType type, Column left, Column right) {
        long[] signs = new long[left.size()];
        if (type.isBytes()) {
            Text a = new Text(left);
            Text b = new Text(right);
            for (int row = 0; row < signs.length; row++) {
                signs[row] = Integer.signum(a.compare(row, b, row));
            }
        } else if (left instanceof LongColumn narrowLeft && right instanceof LongColumn narrowRight) {
            long[] a = orderKeys(type, narrowLeft);
            long[] b = orderKeys(type, narrowRight);
            for (int row = 0; row < signs.length; row++) {
                signs[row] = LongOrder.isLess(b[row], a[row]) - LongOrder.isLess(a[row], b[row]);
            }
        } else {
            WideColumn a = WideColumn.widen(left);
            WideColumn b = WideColumn.widen(right);
            for (int row = 0; row < signs.length; row++) {
                signs[row] = compare(a, row, b, row);
            }
        }
        return signs;
    }
}
