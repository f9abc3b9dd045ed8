package io.millrace.formats.parquet.read;

import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/**
 * A decompressed page, valid until its reader loads another.
 *
 * @param count its entries, nulls included, or a dictionary's
 * @param repetitions the repetition levels, absent outside lists and maps
 * @param definitions the definition levels, absent for a required column
 */
record Page(
        int count,
        Encoding encoding,
        @Nullable HybridDecoder repetitions,
        @Nullable HybridDecoder definitions,
        Slice values) {
    static Page plain(int count, Slice values) {
        return new Page(count, Encoding.PLAIN, null, null, values);
    }

    static boolean isCoded(@Nullable Encoding encoding) {
        return encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY;
    }
}
