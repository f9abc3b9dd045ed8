package io.millrace.columnar.batch;

import java.util.Arrays;

/**
 * A column without its nulls, for work that should cost by the value and not by the row.
 *
 * @param rows the row of each value, ascending
 */
public record PresentValues(int[] rows, Column values) {
    public static PresentValues of(Column column) {
        int[] rows = Columns.presentRows(column);
        Column all = column.withNulls(null);
        return new PresentValues(rows, rows.length == column.size() ? all : all.gather(rows, 0, rows.length));
    }

    /** Flags for so many rows, of which all are null but the first {@code count} that are listed. */
    public static boolean[] nullsExcept(int[] rows, int count, int size) {
        boolean[] nulls = new boolean[size];
        Arrays.fill(nulls, true);
        for (int value = 0; value < count; value++) {
            nulls[rows[value]] = false;
        }
        return nulls;
    }

    /** The first place from {@code from} up to {@code to} whose row is not before the given one. The rows ascend. */
    public static int firstFrom(int[] rows, int from, int to, int row) {
        int found = Arrays.binarySearch(rows, from, to, row);
        return found >= 0 ? found : -found - 1;
    }

    /** The column of so many rows, with its nulls again. */
    public Column spread(int size) {
        boolean[] nulls = nullsExcept(rows, rows.length, size);
        if (values instanceof LongColumn longs) {
            return new LongColumn(size, spread(longs.values(), size), nulls);
        }
        if (values instanceof WideColumn wide) {
            return new WideColumn(size, spread(wide.high(), size), spread(wide.low(), size), nulls);
        }
        if (values instanceof BytesColumn plain) {
            return new BytesColumn(size, plain.bytes(), spreadOffsets(plain.offsets(), size), nulls);
        }
        if (values instanceof NestedColumn nested) {
            return new NestedColumn(size, spreadOffsets(nested.offsets(), size), nested.children(), nulls);
        }
        DictionaryColumn coded = (DictionaryColumn) values;
        int[] codes = new int[size];
        for (int value = 0; value < rows.length; value++) {
            codes[rows[value]] = coded.codes()[value];
        }
        return new DictionaryColumn(size, codes, coded.dictionary(), nulls);
    }

    private long[] spread(long[] dense, int size) {
        long[] spread = new long[size];
        for (int value = 0; value < rows.length; value++) {
            spread[rows[value]] = dense[value];
        }
        return spread;
    }

    private int[] spreadOffsets(int[] dense, int size) {
        int[] spread = new int[size + 1];
        int filled = 0;
        for (int value = 0; value < rows.length; value++) {
            Arrays.fill(spread, filled, rows[value] + 1, dense[value]);
            filled = rows[value] + 1;
        }
        Arrays.fill(spread, filled, size + 1, dense[rows.length]);
        return spread;
    }
}
