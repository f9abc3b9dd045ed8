package io.millrace.columnar.batch;

import org.jspecify.annotations.Nullable;

/**
 * The values of one column for a run of rows.
 *
 * <p>Columns are immutable: nobody writes to an array once it is in a column, so a receiver may keep or share it
 * without a copy. Arrays may be longer than {@link #size()}. The value stored under a null is arbitrary, though
 * offsets and dictionary codes stay in range. The logical type is not stored; it travels in the plan.
 */
public abstract sealed class Column permits LongColumn, WideColumn, BytesColumn, DictionaryColumn, NestedColumn {
    private final int size;
    private final boolean @Nullable [] nulls;

    Column(int size, boolean @Nullable [] nulls) {
        this.size = size;
        this.nulls = nulls;
    }

    /** The number of rows, which the arrays may exceed. */
    public final int size() {
        return size;
    }

    /** True at each null row. The array is absent when no row is null, and may be present all the same. */
    public final boolean @Nullable [] nulls() {
        return nulls;
    }

    /** Whether the row is null, in which case its stored value means nothing. */
    public final boolean isNull(int row) {
        return nulls != null && nulls[row];
    }

    /** The rows named by {@code rows[from]} to {@code rows[to - 1]}, in that order. Rows may repeat. */
    public abstract Column gather(int[] rows, int from, int to);

    /** The same values under other null flags. */
    public abstract Column withNulls(boolean @Nullable [] newNulls);

    /** The heap that a copy of these rows takes, leaving out null flags and any dictionary. */
    public abstract long valueBytes(int from, int to);

    /** The heap that this column keeps alive. */
    public abstract long retainedBytes();

    final boolean @Nullable [] gatherNulls(int[] rows, int from, int to) {
        if (nulls == null) {
            return null;
        }
        boolean[] gathered = new boolean[to - from];
        boolean any = false;
        for (int i = 0; i < gathered.length; i++) {
            boolean isNull = nulls[rows[from + i]];
            gathered[i] = isNull;
            any |= isNull;
        }
        return any ? gathered : null;
    }

    /** Object headers and null flags. */
    final long overheadBytes() {
        return 64L + (nulls == null ? 0 : nulls.length);
    }

    static long[] gatherLongs(long[] values, int[] rows, int from, int to) {
        long[] gathered = new long[to - from];
        for (int i = 0; i < gathered.length; i++) {
            gathered[i] = values[rows[from + i]];
        }
        return gathered;
    }

    static int[] gatherOffsets(int[] offsets, int[] rows, int from, int to) {
        int[] gathered = new int[to - from + 1];
        long end = 0;
        for (int i = from; i < to; i++) {
            int row = rows[i];
            end += offsets[row + 1] - offsets[row];
            gathered[i - from + 1] = (int) end;
        }
        Columns.checkLength(end);
        return gathered;
    }
}
