package io.millrace.columnar.batch;

import org.jspecify.annotations.Nullable;

/**
 * Unscaled decimals as 128-bit two's complement numbers.
 *
 * <p>Only a decimal type of more than 18 digits uses this form, and even that arrives as a {@link LongColumn} in any
 * batch whose values happen to fit one.
 */
public final class WideColumn extends Column {
    private final long[] high;
    private final long[] low;

    /** Keeps the arrays without a copy. {@code nulls} may be null if no row is. */
    public WideColumn(int size, long[] high, long[] low, boolean @Nullable [] nulls) {
        super(size, nulls);
        this.high = high;
        this.low = low;
    }

    /** Either form of a decimal column as the wide one. */
    public static WideColumn widen(Column decimals) {
        if (decimals instanceof WideColumn wide) {
            return wide;
        }
        long[] low = ((LongColumn) decimals).values();
        long[] high = new long[decimals.size()];
        for (int row = 0; row < high.length; row++) {
            high[row] = low[row] >> 63;
        }
        return new WideColumn(high.length, high, low, decimals.nulls());
    }

    /** The same values as a {@link LongColumn} if they all fit one, else this column. */
    public Column narrowed() {
        for (int row = 0; row < size(); row++) {
            if (high[row] != low[row] >> 63 && !isNull(row)) {
                return this;
            }
        }
        return new LongColumn(size(), low, nulls());
    }

    /** The upper 64 bits of each value, with its sign. */
    public long[] high() {
        return high;
    }

    /** The lower 64 bits of each value, unsigned. */
    public long[] low() {
        return low;
    }

    @Override
    public WideColumn gather(int[] rows, int from, int to) {
        return new WideColumn(
                to - from,
                gatherLongs(high, rows, from, to),
                gatherLongs(low, rows, from, to),
                gatherNulls(rows, from, to));
    }

    @Override
    public WideColumn withNulls(boolean @Nullable [] newNulls) {
        return new WideColumn(size(), high, low, newNulls);
    }

    @Override
    public long valueBytes(int from, int to) {
        return 16L * (to - from);
    }

    @Override
    public long retainedBytes() {
        return overheadBytes() + 8L * (high.length + low.length);
    }
}
