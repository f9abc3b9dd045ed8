package io.millrace.skewjoin;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchBuffer;
import io.millrace.columnar.hash.KeyTable;
import io.millrace.columnar.type.DataType;

/** The build side of a hash join, in memory. It is immutable, so threads may share it. */
public final class JoinTable {
    /** Each row's key id while building, its place among its key's rows, and the key's first place. */
    private static final int INDEX_BYTES_PER_ROW = 3 * Integer.BYTES;

    private final KeyTable keys;
    private final Batch rows;
    private final boolean hasWideRows;

    /** The rows of key {@code k} are {@code rowsByKey[starts[k]]} and on. Both are empty if each key is its row. */
    private final int[] starts;

    private final int[] rowsByKey;

    /** Empties the buffer. */
    public JoinTable(JoinSpec.Input input, BatchBuffer buffer) {
        int rowCount = buffer.rows();
        keys = new KeyTable(input.keyTypes(), rowCount);
        int[] keyOfRow = new int[rowCount];
        int filled = 0;
        boolean wide = false;
        for (Batch batch : buffer.batches()) {
            System.arraycopy(keys.add(batch.select(input.keys())), 0, keyOfRow, filled, batch.size());
            filled += batch.size();
            wide |= PairColumns.hasWideRows(batch);
        }
        hasWideRows = wide;
        rows = buffer.drain(column -> column);

        boolean unique = keys.size() == rowCount && isIdentity(keyOfRow);
        starts = new int[unique ? 0 : keys.size() + 1];
        rowsByKey = new int[unique ? 0 : rowCount];
        if (!unique) {
            groupByKey(keyOfRow);
        }
    }

    /** The heap that building takes at its peak, for rows that take {@code rowBytes} in all as batches. */
    public static long peakBytes(JoinSpec.Input input, long rowCount, long rowBytes) {
        // Joining the batches copies them, and the index keeps its own copy of string keys.
        int copies = input.keyTypes().stream().anyMatch(DataType::isBytes) ? 3 : 2;
        return copies * rowBytes + rowCount * (KeyTable.bytesPerKey(input.keyTypes()) + INDEX_BYTES_PER_ROW);
    }

    private static boolean isIdentity(int[] keyOfRow) {
        for (int row = 0; row < keyOfRow.length; row++) {
            if (keyOfRow[row] != row) {
                return false;
            }
        }
        return true;
    }

    private void groupByKey(int[] keyOfRow) {
        for (int key : keyOfRow) {
            starts[key]++;
        }
        for (int key = 1; key < starts.length; key++) {
            starts[key] += starts[key - 1];
        }
        for (int row = keyOfRow.length - 1; row >= 0; row--) {
            rowsByKey[--starts[keyOfRow[row]]] = row;
        }
    }

    KeyTable keys() {
        return keys;
    }

    Batch rows() {
        return rows;
    }

    boolean hasWideRows() {
        return hasWideRows;
    }

    /** Whether every key has one row, whose number is the key's id. */
    boolean isUnique() {
        return starts.length == 0;
    }

    /** Where a key's rows start among {@link #rowAt}'s places; the next key's start is their end. */
    int start(int key) {
        return isUnique() ? key : starts[key];
    }

    int rowAt(int place) {
        return isUnique() ? place : rowsByKey[place];
    }
}
