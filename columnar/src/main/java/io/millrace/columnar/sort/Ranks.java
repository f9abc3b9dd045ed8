package io.millrace.columnar.sort;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Bytes;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.DictionaryColumn;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.LongOrder;
import io.millrace.columnar.batch.WideColumn;

/** Values as longs whose signed order is the values' own, as far as 64 bits can tell. */
final class Ranks {
    /** A string's rank holds this many of its bytes, and then how many of those exist, or one more if it goes on. */
    static final int STRING_BYTES = 7;

    private Ranks() {}

    /** The rank of a string's bytes from {@code skipped} on. */
    static long ofString(BytesColumn strings, int entry, int skipped) {
        int from = strings.offsets()[entry] + skipped;
        int length = strings.offsets()[entry + 1] - from;
        long bytes = Long.reverseBytes(Bytes.shortWord(strings.bytes(), from, Math.min(length, STRING_BYTES)));
        return (bytes | Math.min(length, STRING_BYTES + 1)) ^ Long.MIN_VALUE;
    }

    static boolean stringGoesOn(long rank) {
        return (rank & 0xFF) > STRING_BYTES;
    }

    /**
     * A rank for each row that does not depend on the batch, direction and nulls included. A smaller rank proves that a
     * row comes first; equal ranks prove nothing.
     */
    static long[] prefixes(SortKey key, Batch batch) {
        Column column = batch.column(key.column());
        long[] ranks = new long[batch.size()];
        if (column instanceof LongColumn longs) {
            boolean floating = key.type().isFloating();
            for (int row = 0; row < ranks.length; row++) {
                ranks[row] = floating ? LongOrder.ofDouble(longs.values()[row]) : longs.values()[row];
            }
        } else if (column instanceof WideColumn wide) {
            for (int row = 0; row < ranks.length; row++) {
                long high = wide.high()[row];
                long low = wide.low()[row];
                ranks[row] = high == low >> 63 ? low : (high >> 63) ^ Long.MAX_VALUE;
            }
        } else {
            BytesColumn strings = entries(column);
            for (int row = 0; row < ranks.length; row++) {
                ranks[row] = ofString(strings, entry(column, row), 0);
            }
        }
        long flip = key.descending() ? -1 : 0;
        long nullRank = key.nullsFirst() ? Long.MIN_VALUE : Long.MAX_VALUE;
        for (int row = 0; (flip != 0 || column.nulls() != null) && row < ranks.length; row++) {
            ranks[row] = column.isNull(row) ? nullRank : ranks[row] ^ flip;
        }
        return ranks;
    }

    /** Where the strings of a plain or coded column are. */
    static BytesColumn entries(Column strings) {
        return strings instanceof DictionaryColumn coded ? coded.dictionary() : (BytesColumn) strings;
    }

    static int entry(Column strings, int row) {
        return strings instanceof DictionaryColumn coded ? coded.codes()[row] : row;
    }
}
