package io.millrace.combiners;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.WideColumn;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/** The least or greatest of 128-bit decimals. */
final class WideExtreme extends ExtremeAccumulator {
    private final long flip;
    private long[] leastHigh = new long[0];
    private long[] leastLow = new long[0];

    WideExtreme(Extreme extreme) {
        this.flip = extreme.flip();
    }

    @Override
    void grow(int newCapacity) {
        int old = leastHigh.length;
        leastHigh = Arrays.copyOf(leastHigh, newCapacity);
        leastLow = Arrays.copyOf(leastLow, newCapacity);
        // No decimal of 38 digits reaches this high word.
        Arrays.fill(leastHigh, old, newCapacity, Long.MAX_VALUE);
    }

    @Override
    void merge(RowGroups rows, Batch states) {
        int[] groups = rows.groupOfRow();
        Column values = states.column(0);
        WideColumn wide = WideColumn.widen(values);
        for (int row = 0; row < groups.length; row++) {
            int group = groups[row];
            long high = wide.high()[row] ^ flip;
            long low = wide.low()[row] ^ flip;
            if (high < leastHigh[group]
                    || (high == leastHigh[group] && Long.compareUnsigned(low, leastLow[group]) < 0)) {
                leastHigh[group] = high;
                leastLow[group] = low;
            }
        }
    }

    @Override
    IntPredicate isBest(int[] groups, Column values) {
        WideColumn wide = WideColumn.widen(values);
        return row -> leastHigh[groups[row]] == (wide.high()[row] ^ flip)
                && leastLow[groups[row]] == (wide.low()[row] ^ flip);
    }

    @Override
    List<Column> read(int from, int to) {
        long[] high = new long[to - from];
        long[] low = new long[to - from];
        for (int i = 0; i < high.length; i++) {
            high[i] = leastHigh[from + i] ^ flip;
            low[i] = leastLow[from + i] ^ flip;
        }
        return List.of(new WideColumn(high.length, high, low, null).narrowed());
    }

    @Override
    long stateBytes() {
        return 16L * leastHigh.length;
    }
}
