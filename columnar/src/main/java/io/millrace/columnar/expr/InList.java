package io.millrace.columnar.expr;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.batch.WideColumn;
import io.millrace.columnar.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** IN with constant candidates, by binary search. */
final class InList implements Kernel {
    private final DataType type;
    private final Column sorted;
    private final boolean hasNull;
    private final long @Nullable [] sortedKeys;

    InList(DataType type, List<Expr> literals) {
        this.type = type;
        List<Object> values = new ArrayList<>();
        for (Expr literal : literals) {
            Object value = ((Expr.Literal) literal).value();
            if (value != null) {
                values.add(value);
            }
        }
        hasNull = values.size() < literals.size();
        Column candidates = Values.column(type, values);
        int[] order = IntStream.range(0, values.size())
                .boxed()
                .sorted(comparator(candidates, candidates)::applyAsInt)
                .mapToInt(Integer::intValue)
                .toArray();
        sorted = candidates.gather(order, 0, order.length);
        sortedKeys = sorted instanceof LongColumn narrow ? Comparison.orderKeys(type, narrow) : null;
        if (sortedKeys != null && type.isFloating()) {
            Arrays.sort(sortedKeys);
        }
    }

    @Override
    public Column apply(Operands in) {
        long[] out = new long[in.size()];
        if (sortedKeys != null && in.column(0) instanceof LongColumn narrow) {
            long[] keys = Comparison.orderKeys(type, narrow);
            for (int row = 0; row < out.length; row++) {
                out[row] = Arrays.binarySearch(sortedKeys, keys[row]) >= 0 ? 1 : 0;
            }
        } else {
            IntBinaryOperator comparator = comparator(in.column(0), sorted);
            for (int row = 0; row < out.length; row++) {
                out[row] = contains(comparator, row) ? 1 : 0;
            }
        }
        for (int row = 0; hasNull && row < out.length; row++) {
            if (out[row] == 0) {
                in.setNull(row);
            }
        }
        return in.result(out);
    }

    private boolean contains(IntBinaryOperator comparator, int row) {
        int from = 0;
        int to = sorted.size();
        while (from < to) {
            int middle = (from + to) >>> 1;
            int order = comparator.applyAsInt(row, middle);
            if (order == 0) {
                return true;
            }
            if (order < 0) {
                to = middle;
            } else {
                from = middle + 1;
            }
        }
        return false;
    }

    private IntBinaryOperator comparator(Column left, Column right) {
        if (type.isBytes()) {
            Text a = new Text(left);
            Text b = new Text(right);
            return (leftRow, rightRow) -> a.compare(leftRow, b, rightRow);
        }
        WideColumn a = WideColumn.widen(left);
        WideColumn b = WideColumn.widen(right);
        return (leftRow, rightRow) -> Comparison.compare(a, leftRow, b, rightRow);
    }
}
