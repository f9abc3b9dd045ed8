package io.millrace.columnar.batch;

import org.jspecify.annotations.Nullable;

/** Strings (as UTF-8) or binary values. Row {@code i} spans {@code offsets[i]} to {@code offsets[i + 1]}. */
public final class BytesColumn extends Column {
    private final byte[] bytes;
    private final int[] offsets;

    /** The first offset need not be zero. */
    public BytesColumn(int size, byte[] bytes, int[] offsets, boolean @Nullable [] nulls) {
        super(size, nulls);
        this.bytes = bytes;
        this.offsets = offsets;
    }

    /** Either form of a string or binary column as the plain one. */
    public static BytesColumn flatten(Column column) {
        if (!(column instanceof DictionaryColumn coded)) {
            return (BytesColumn) column;
        }
        boolean[] nulls = coded.nulls();
        return nulls == null
                ? coded.dictionary().gather(coded.codes(), 0, coded.size())
                : coded.dictionary().lookUp(coded.codes(), coded.size(), nulls);
    }

    /** A null row has a code too, but takes no bytes here. */
    private BytesColumn lookUp(int[] codes, int count, boolean[] nulls) {
        int[] starts = new int[count + 1];
        long end = 0;
        for (int row = 0; row < count; row++) {
            end += nulls[row] ? 0 : length(codes[row]);
            starts[row + 1] = (int) end;
        }
        byte[] values = new byte[Columns.checkLength(end)];
        for (int row = 0; row < count; row++) {
            if (!nulls[row]) {
                Bytes.append(bytes, offsets[codes[row]], values, starts[row], starts[row + 1] - starts[row]);
            }
        }
        return new BytesColumn(count, values, starts, nulls);
    }

    /** The values, end to end. This is the column's own array: do not write to it. */
    public byte[] bytes() {
        return bytes;
    }

    /** Where each value starts in {@link #bytes()}, and after those where the last one ends. */
    public int[] offsets() {
        return offsets;
    }

    /** The length of one value, in bytes. */
    public int length(int row) {
        return offsets[row + 1] - offsets[row];
    }

    @Override
    public BytesColumn gather(int[] rows, int from, int to) {
        int count = to - from;
        int[] starts = gatherOffsets(offsets, rows, from, to);
        byte[] gathered = new byte[starts[count]];
        for (int i = 0; i < count; i++) {
            Bytes.append(bytes, offsets[rows[from + i]], gathered, starts[i], starts[i + 1] - starts[i]);
        }
        return new BytesColumn(count, gathered, starts, gatherNulls(rows, from, to));
    }

    @Override
    public BytesColumn withNulls(boolean @Nullable [] newNulls) {
        return new BytesColumn(size(), bytes, offsets, newNulls);
    }

    @Override
    public long valueBytes(int from, int to) {
        return 4L * (to - from) + offsets[to] - offsets[from];
    }

    @Override
    public long retainedBytes() {
        return overheadBytes() + bytes.length + 4L * offsets.length;
    }
}
