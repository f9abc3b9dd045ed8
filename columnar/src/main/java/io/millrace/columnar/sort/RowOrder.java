package io.millrace.columnar.sort;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.LongOrder;
import io.millrace.columnar.batch.WideColumn;
import io.millrace.columnar.type.DataType;
import java.util.Arrays;
import java.util.List;

/** Compares single rows, which may be in different batches. Loops use it only where ranks leave a tie. */
public final class RowOrder {
    private final SortKey[] keys;

    public RowOrder(List<SortKey> keys) {
        this.keys = keys.toArray(SortKey[]::new);
    }

    public int compare(Batch first, int firstRow, Batch second, int secondRow) {
        for (SortKey key : keys) {
            int order = compare(key, first.column(key.column()), firstRow, second.column(key.column()), secondRow);
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    /** Sets the mark of each row that differs from the one before it in the batch. */
    public void markChanges(Batch batch, long mark, long[] marks) {
        for (SortKey key : keys) {
            Column column = batch.column(key.column());
            if (column instanceof LongColumn longs
                    && longs.nulls() == null
                    && !key.type().isFloating()) {
                markChanges(longs.values(), batch.size(), mark, marks);
            } else {
                markChanges(key, column, mark, marks);
            }
        }
    }

    private static void markChanges(long[] values, int size, long mark, long[] marks) {
        for (int row = 1; row < size; row++) {
            marks[row] = values[row] == values[row - 1] ? marks[row] : mark;
        }
    }

    private static void markChanges(SortKey key, Column column, long mark, long[] marks) {
        for (int row = 1; row < column.size(); row++) {
            if (marks[row] != mark && compare(key, column, row - 1, column, row) != 0) {
                marks[row] = mark;
            }
        }
    }

    private static int compare(SortKey key, Column a, int aRow, Column b, int bRow) {
        if (a.isNull(aRow) || b.isNull(bRow)) {
            return Boolean.compare(b.isNull(bRow), a.isNull(aRow)) * (key.nullsFirst() ? 1 : -1);
        }
        return compareValues(key.type(), a, aRow, b, bRow) * (key.descending() ? -1 : 1);
    }

    /** The first row of a sorted range that comes after the given row or, if {@code orEqual}, does not come before it. */
    int firstAfter(Batch sorted, int from, int to, Batch other, int otherRow, boolean orEqual) {
        int low = from;
        int high = to;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (compare(sorted, middle, other, otherRow) < (orEqual ? 0 : 1)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private static int compareValues(DataType type, Column a, int aRow, Column b, int bRow) {
        if (a instanceof LongColumn first && b instanceof LongColumn second) {
            long x = first.values()[aRow];
            long y = second.values()[bRow];
            return type.isFloating() ? Long.compare(LongOrder.ofDouble(x), LongOrder.ofDouble(y)) : Long.compare(x, y);
        }
        if (type.isBytes()) {
            BytesColumn first = Ranks.entries(a);
            BytesColumn second = Ranks.entries(b);
            int i = Ranks.entry(a, aRow);
            int j = Ranks.entry(b, bRow);
            return Integer.signum(Arrays.compareUnsigned(
                    first.bytes(),
                    first.offsets()[i],
                    first.offsets()[i + 1],
                    second.bytes(),
                    second.offsets()[j],
                    second.offsets()[j + 1]));
        }
        int order = Long.compare(high(a, aRow), high(b, bRow));
        return order != 0 ? order : Long.compareUnsigned(low(a, aRow), low(b, bRow));
    }

    private static long high(Column decimals, int row) {
        return decimals instanceof WideColumn wide ? wide.high()[row] : low(decimals, row) >> 63;
    }

    private static long low(Column decimals, int row) {
        return decimals instanceof WideColumn wide ? wide.low()[row] : ((LongColumn) decimals).values()[row];
    }
}
