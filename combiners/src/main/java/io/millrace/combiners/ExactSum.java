package io.millrace.combiners;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.WideColumn;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sums longs exactly, in 128 bits, so that overflow cannot depend on the order of the rows.
 *
 * <p>A total is {@code carry * 2^64 + total}, both signed. The carries are not even allocated until a long overflows.
 */
final class ExactSum extends Accumulator {
    private long[] totals = new long[0];
    private long @Nullable [] carries;

    @Override
    void grow(int newCapacity) {
        totals = Arrays.copyOf(totals, newCapacity);
        carries = carries == null ? null : Arrays.copyOf(carries, newCapacity);
    }

    @Override
    void merge(RowGroups rows, Batch states) {
        int[] groups = rows.groupOfRow();
        Column values = states.column(0);
        if (values instanceof WideColumn wide) {
            addLongs(groups, wide.low());
            for (int row = 0; row < groups.length; row++) {
                carry(groups[row], carryOf(wide.high()[row], wide.low()[row]));
            }
        } else if (!Constants.isZeros(values)) {
            addLongs(groups, ((LongColumn) values).values());
        }
    }

    /** The multiples of 2^64 in a two's complement number, once its low word is read as signed. */
    static long carryOf(long high, long low) {
        return high + (low >>> 63);
    }

    private void addLongs(int[] groups, long[] values) {
        long[] sums = totals;
        for (int row = 0; row < groups.length; row++) {
            int group = groups[row];
            long value = values[row];
            long before = sums[group];
            long after = before + value;
            sums[group] = after;
            if (((before ^ after) & (value ^ after)) < 0) {
                carry(group, value < 0 ? -1 : 1);
            }
        }
    }

    private void carry(int group, long amount) {
        if (carries == null) {
            carries = new long[totals.length];
        }
        carries[group] += amount;
    }

    @Override
    List<Column> read(int from, int to) {
        long[] low = Arrays.copyOfRange(totals, from, to);
        if (carries == null) {
            return List.of(new LongColumn(low.length, low, null));
        }
        long[] high = new long[low.length];
        for (int i = 0; i < high.length; i++) {
            high[i] = carries[from + i] + (low[i] >> 63);
        }
        return List.of(new WideColumn(low.length, high, low, null).narrowed());
    }

    @Override
    long stateBytes() {
        return (carries == null ? 8L : 16L) * totals.length;
    }
}
