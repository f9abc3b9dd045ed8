package io.millrace.columnar.batch;

import org.jspecify.annotations.Nullable;

/**
 * Strings or binary values as codes into a dictionary.
 *
 * <p>Successive batches often share one dictionary object, so work on its entries can be cached by its identity. A
 * dictionary is never empty and has no nulls, but may hold duplicates and entries that no row uses.
 */
public final class DictionaryColumn extends Column {
    private final int[] codes;
    private final BytesColumn dictionary;

    /** Keeps the arrays without a copy. {@code nulls} may be null if no row is. */
    public DictionaryColumn(int size, int[] codes, BytesColumn dictionary, boolean @Nullable [] nulls) {
        super(size, nulls);
        this.codes = codes;
        this.dictionary = dictionary;
    }

    /** Each row's position in the dictionary. This is the column's own array: do not write to it. */
    public int[] codes() {
        return codes;
    }

    /** The values that the codes stand for. */
    public BytesColumn dictionary() {
        return dictionary;
    }

    @Override
    public DictionaryColumn gather(int[] rows, int from, int to) {
        int[] gathered = new int[to - from];
        for (int i = 0; i < gathered.length; i++) {
            gathered[i] = codes[rows[from + i]];
        }
        return new DictionaryColumn(gathered.length, gathered, dictionary, gatherNulls(rows, from, to));
    }

    @Override
    public DictionaryColumn withNulls(boolean @Nullable [] newNulls) {
        return new DictionaryColumn(size(), codes, dictionary, newNulls);
    }

    /** What these rows would take as a plain column. */
    public long expandedBytes(int from, int to) {
        long bytes = 4L * (to - from);
        for (int row = from; row < to; row++) {
            bytes += dictionary.length(codes[row]);
        }
        return bytes;
    }

    @Override
    public long valueBytes(int from, int to) {
        return 4L * (to - from);
    }

    @Override
    public long retainedBytes() {
        return overheadBytes() + 4L * codes.length + dictionary.retainedBytes();
    }
}
