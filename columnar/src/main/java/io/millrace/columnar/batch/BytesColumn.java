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
        return column instanceof DictionaryColumn coded
                ? coded.dictionary().gather(coded.codes(), 0, coded.size()).withNulls(coded.nulls())
                : (BytesColumn) column;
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
