package io.millrace.columnar.sort;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.DictionaryColumn;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.LongOrder;
import io.millrace.columnar.batch.WideColumn;
import io.millrace.columnar.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A batch's keys as levels to sort by in turn. Neighbouring fixed-width keys are packed into one long as far as the spread
 * of their values allows, so that most orders need a single radix sort.
 */
final class SortLevels {
    /** One pass of a sort. */
    sealed interface Level {}

    /** A rank for each row. */
    record Numbers(long[] ranks) implements Level {}

    /** Strings, which are ranked a few bytes at a time. An earlier level has already set their nulls apart. */
    record Strings(Column column, long flip) implements Level {}

    private final int rows;
    private final List<Level> levels = new ArrayList<>();
    private long[] packed = new long[0];
    private int packedBits = Long.SIZE;

    private SortLevels(int rows) {
        this.rows = rows;
    }

    static List<Level> of(List<SortKey> keys, Batch batch) {
        SortLevels builder = new SortLevels(batch.size());
        for (SortKey key : keys) {
            builder.add(key, batch.column(key.column()));
        }
        return builder.levels;
    }

    private void add(SortKey key, Column column) {
        long flip = key.descending() ? -1 : 0;
        boolean[] nulls = column.nulls();
        if (nulls != null) {
            long[] isNull = new long[rows];
            for (int row = 0; row < rows; row++) {
                isNull[row] = nulls[row] ? 1 : 0;
            }
            pack(isNull, key.nullsFirst() ? -1 : 0, null);
        }
        if (column instanceof WideColumn wide) {
            pack(wide.high(), flip, nulls);
            pack(wide.low(), flip ^ Long.MIN_VALUE, nulls);
        } else if (column instanceof LongColumn longs) {
            long[] ranks = longs.values();
            if (key.type().isFloating()) {
                ranks = new long[rows];
                Arrays.setAll(ranks, row -> LongOrder.ofDouble(longs.values()[row]));
            }
            pack(ranks, flip, nulls);
        } else if (column instanceof DictionaryColumn coded
                && coded.dictionary().size() <= rows / 4) {
            pack(
                    ranksOfEntries(coded.dictionary())
                            .gather(coded.codes(), 0, rows)
                            .values(),
                    flip,
                    nulls);
        } else {
            levels.add(new Strings(column, flip));
            packedBits = Long.SIZE;
        }
    }

    /** A dictionary may hold a string twice, and then both entries get one rank. */
    private static LongColumn ranksOfEntries(BytesColumn dictionary) {
        List<SortKey> keys = List.of(SortKey.ascending(0, DataType.BINARY));
        Batch entries = new Batch(dictionary.size(), List.of(dictionary));
        int[] order = RowSorter.order(keys, entries);
        RowOrder comparison = new RowOrder(keys);
        long[] ranks = new long[order.length];
        for (int i = 1; i < order.length; i++) {
            ranks[order[i]] = ranks[order[i - 1]] + comparison.compare(entries, order[i], entries, order[i - 1]);
        }
        return new LongColumn(ranks.length, ranks, null);
    }

    private void pack(long[] values, long flip, boolean @Nullable [] nulls) {
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int row = 0; row < rows; row++) {
            if (nulls == null || !nulls[row]) {
                min = Math.min(min, values[row] ^ flip);
                max = Math.max(max, values[row] ^ flip);
            }
        }
        if (min >= max) {
            return;
        }
        int bits = Long.SIZE - Long.numberOfLeadingZeros(max - min);
        if (packedBits + bits >= Long.SIZE) {
            packed = new long[rows];
            packedBits = 0;
            levels.add(new Numbers(packed));
        }
        // A value that needs all 64 bits has its level to itself, and keeps its sign.
        long base = bits == Long.SIZE ? 0 : min;
        long[] target = packed;
        for (int row = 0; row < rows; row++) {
            target[row] = (target[row] << bits) | (nulls != null && nulls[row] ? 0 : (values[row] ^ flip) - base);
        }
        packedBits += bits;
    }
}
