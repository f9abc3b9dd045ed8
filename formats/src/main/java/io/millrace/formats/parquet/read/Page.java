package io.millrace.formats.parquet.read;

import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/**
 * A decompressed page, valid until its reader loads another.
 *
 * @param count its rows, nulls included, or a dictionary's entries
 * @param levels the definition levels, absent for a required column
 */
record Page(int count, Encoding encoding, @Nullable HybridDecoder levels, Slice values) {
    static boolean isCoded(@Nullable Encoding encoding) {
        return encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY;
    }
}
