package io.millrace.columnar.batch;

import org.jspecify.annotations.Nullable;

/**
 * One long a row, for every fixed-width type, so that moving, hashing and shuffling values is written once.
 *
 * <p>Booleans are 0 and 1; integers, dates and timestamps are themselves; decimals are unscaled. Floats and doubles
 * are both the raw bits of a double.
 */
public final class LongColumn extends Column {
    private final long[] values;

    /** Keeps the arrays without a copy. {@code nulls} may be null if no row is. */
    public LongColumn(int size, long[] values, boolean @Nullable [] nulls) {
        super(size, nulls);
        this.values = values;
    }

    /** The column's own array: do not write to it, or read it beyond {@link #size()}. */
    public long[] values() {
        return values;
    }

    /** The value of a float or double column. */
    public double doubleAt(int row) {
        return Double.longBitsToDouble(values[row]);
    }

    @Override
    public LongColumn gather(int[] rows, int from, int to) {
        return new LongColumn(to - from, gatherLongs(values, rows, from, to), gatherNulls(rows, from, to));
    }

    @Override
    public LongColumn withNulls(boolean @Nullable [] newNulls) {
        return new LongColumn(size(), values, newNulls);
    }

    @Override
    public long valueBytes(int from, int to) {
        return 8L * (to - from);
    }

    @Override
    public long retainedBytes() {
        return overheadBytes() + 8L * values.length;
    }
}
