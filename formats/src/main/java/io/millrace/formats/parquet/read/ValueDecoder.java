package io.millrace.formats.parquet.read;

import io.millrace.columnar.batch.Column;
import io.millrace.formats.MalformedException;

/**
 * Decodes the values of one chunk in their physical type. A column is built by {@link #begin}, then {@link #decode}
 * for each stretch of rows, with {@link #startPage} between them as needed, then {@link #finish}.
 */
abstract sealed class ValueDecoder permits LongDecoder, BytesDecoder {
    /** For {@link #finish}, where every row has a value. */
    static final int[] ALL_ROWS = new int[0];

    /** A decoder of bytes ends a column at about {@code budgetBytes}. */
    static ValueDecoder create(StoredColumn column, int budgetBytes) {
        return column.physical() == StoredColumn.Physical.BYTES
                ? new BytesDecoder(column, budgetBytes)
                : new LongDecoder(column);
    }

    /** All the values of a PLAIN page without nulls, such as a dictionary. */
    static Column entriesOf(StoredColumn column, Page page) {
        long leastBits =
                column.physical() == StoredColumn.Physical.BOOLEAN ? 1 : 8L * (column.width() > 0 ? column.width() : 4);
        MalformedException.check(
                page.count() >= 0 && page.count() <= 8L * page.values().length() / leastBits,
                "a dictionary has too few values");
        ValueDecoder decoder = create(column, Integer.MAX_VALUE);
        decoder.startPage(page);
        decoder.begin(page.count());
        decoder.decode(page.count());
        return decoder.finish(page.count(), ALL_ROWS);
    }

    /** Decodes a dictionary page into arrays of its own. */
    abstract void setDictionary(Page page);

    abstract void startPage(Page page);

    abstract void skip(int count);

    abstract void begin(int maxRows);

    /** Adds values, and returns how many. Fewer than asked ends the column, which always gets at least one. */
    abstract int decode(int count);

    /** If there are more rows than values, moves each value to its row. The others are null, and hold zero or nothing. */
    abstract Column finish(int rows, int[] rowOfValue);

    /** The dictionary codes of a page, which open with their bit width. A page of nulls may be quite empty. */
    static HybridDecoder codesOf(Page page) {
        Slice values = page.values();
        return values.length() == 0
                ? new HybridDecoder(values, 0)
                : new HybridDecoder(values.after(1), values.bytes()[values.from()]);
    }

    static MalformedException wrongEncoding(Page page) {
        return new MalformedException("its type cannot be encoded as " + page.encoding());
    }
}
