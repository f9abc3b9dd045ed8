package io.millrace.core;

import java.util.List;

/**
 * What a run's plan was, and what it asked of its tables.
 *
 * @param text the stages as {@code --explain} prints them, without the decisions
 * @param tables one entry for each scan
 */
public record PlanFacts(String text, List<TableUse> tables, List<KeyHistogram> histograms) {
    public PlanFacts {
        tables = List.copyOf(tables);
        histograms = List.copyOf(histograms);
    }

    /**
     * One scan of a table.
     *
     * @param table its qualified path, or several separated by commas
     * @param bytesRead the stored bytes that were left to read after pruning
     * @param rowsRead the rows in those bytes, or 0 if that is not known
     * @param rowsKept those of them that passed the scan's filter
     */
    public record TableUse(
            String table,
            long bytesRead,
            long rowsRead,
            long rowsKept,
            List<String> partitionColumns,
            List<ColumnUse> columns) {
        public TableUse {
            partitionColumns = List.copyOf(partitionColumns);
            columns = List.copyOf(columns);
        }

        /** The share of the bytes that held rows which the filter dropped. */
        public long bytesWasted() {
            return rowsRead <= rowsKept ? 0 : Math.round(bytesRead * (1 - (double) rowsKept / rowsRead));
        }
    }

    /** A column of a table, in one role. {@code type} is the name of its SQL type. */
    public record ColumnUse(String column, String type, Role role) {}

    /** What a plan does with a column. */
    public enum Role {
        /** Compared with constants by {@code =} or {@code in}. */
        EQUALITY,
        /** Compared with constants by order. */
        RANGE,
        /** In a condition that no layout of the table would help. */
        OTHER_FILTER,
        JOIN,
        GROUP
    }

    /**
     * The most frequent keys of a shuffle, as a sample estimates them.
     *
     * @param stage counted from 1
     * @param rows of all keys, on both sides
     */
    public record KeyHistogram(int stage, long rows, List<HotKey> keys) {
        public KeyHistogram {
            keys = List.copyOf(keys);
        }
    }

    /** A key's values as text, its rows on each side of a join, and the reducers that share it. */
    public record HotKey(String key, long leftRows, long rightRows, int reducers) {}
}
