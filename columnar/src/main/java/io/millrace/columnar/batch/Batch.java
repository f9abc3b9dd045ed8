package io.millrace.columnar.batch;

import java.util.ArrayList;
import java.util.List;

/** A run of rows as immutable columns of equal size. It may have no columns, as when only rows are counted. */
public record Batch(int size, List<Column> columns) {
    /** The rows that producers aim for: enough to amortise dispatch, few enough to stay in cache. */
    public static final int TARGET_ROWS = 4096;

    /** Producers cut a batch of wide rows short at about this size, though never below one row. */
    public static final int TARGET_BYTES = 2 << 20;

    public Batch {
        columns = List.copyOf(columns);
    }

    /** The column at this position, counted from 0. */
    public Column column(int index) {
        return columns.get(index);
    }

    /** The same rows with only these columns, in this order. Nothing is copied. */
    public Batch select(List<Integer> indexes) {
        List<Column> selected = new ArrayList<>(indexes.size());
        for (int index : indexes) {
            selected.add(columns.get(index));
        }
        return new Batch(size, selected);
    }

    /** The rows named by {@code rows[from]} to {@code rows[to - 1]}, in that order. */
    public Batch gather(int[] rows, int from, int to) {
        List<Column> gathered = new ArrayList<>(columns.size());
        for (Column column : columns) {
            gathered.add(column.gather(rows, from, to));
        }
        return new Batch(to - from, gathered);
    }

    /** The rows from {@code from} up to, but not including, {@code to}. */
    public Batch slice(int from, int to) {
        return to - from == size ? this : gather(Columns.range(from, to), 0, to - from);
    }

    /** The same rows with more columns after their own. */
    public Batch with(List<? extends Column> more) {
        List<Column> all = new ArrayList<>(columns);
        all.addAll(more);
        return new Batch(size, all);
    }

    /** The same rows, without any dictionary that is larger than they are. For rows that will be kept a long time. */
    public Batch compacted() {
        return new Batch(size, compacted(columns));
    }

    private static List<Column> compacted(List<Column> columns) {
        List<Column> compact = new ArrayList<>(columns.size());
        for (Column column : columns) {
            if (column instanceof NestedColumn nested) {
                compact.add(new NestedColumn(
                        nested.size(), nested.offsets(), compacted(nested.children()), nested.nulls()));
            } else {
                boolean wasteful = column instanceof DictionaryColumn coded
                        && coded.dictionary().retainedBytes() > coded.expandedBytes(0, coded.size());
                compact.add(wasteful ? BytesColumn.flatten(column) : column);
            }
        }
        return compact;
    }

    /** The heap that a copy of these rows takes, leaving out null flags and dictionaries. */
    public long valueBytes(int from, int to) {
        long bytes = 0;
        for (Column column : columns) {
            bytes += column.valueBytes(from, to);
        }
        return bytes;
    }

    /** The heap that this batch keeps alive, dictionaries included. */
    public long retainedBytes() {
        long bytes = 64;
        for (Column column : columns) {
            bytes += column.retainedBytes();
        }
        return bytes;
    }
}
