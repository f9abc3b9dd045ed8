package io.millrace.combiners;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.type.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/** The least or greatest value of a type that fits a long. NaN is greater than every other double. */
final class LongExtreme extends ExtremeAccumulator {
    private final long flip;
    private final boolean floating;
    private long[] leastRanks = new long[0];

    LongExtreme(Extreme extreme, DataType type) {
        this.flip = extreme.flip();
        this.floating = type.isFloating();
    }

    @Override
    void grow(int newCapacity) {
        int old = leastRanks.length;
        leastRanks = Arrays.copyOf(leastRanks, newCapacity);
        Arrays.fill(leastRanks, old, newCapacity, Long.MAX_VALUE);
    }

    @Override
    void merge(RowGroups rows, Batch states) {
        int[] groups = rows.groupOfRow();
        Column column = states.column(0);
        long[] values = ((LongColumn) column).values();
        long[] least = leastRanks;
        for (int row = 0; row < groups.length; row++) {
            least[groups[row]] = Math.min(least[groups[row]], rank(values[row]));
        }
    }

    @Override
    List<Column> read(int from, int to) {
        long[] values = new long[to - from];
        for (int i = 0; i < values.length; i++) {
            long value = leastRanks[from + i] ^ flip;
            values[i] = floating ? DoubleRanks.bits(value) : value;
        }
        return List.of(new LongColumn(values.length, values, null));
    }

    @Override
    IntPredicate isBest(int[] groups, Column column) {
        long[] values = ((LongColumn) column).values();
        return row -> leastRanks[groups[row]] == rank(values[row]);
    }

    private long rank(long value) {
        return (floating ? DoubleRanks.of(value) : value) ^ flip;
    }

    @Override
    long stateBytes() {
        return 8L * leastRanks.length;
    }
}
