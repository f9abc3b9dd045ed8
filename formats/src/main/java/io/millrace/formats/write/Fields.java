package io.millrace.formats.write;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.PresentValues;
import org.jspecify.annotations.Nullable;

/**
 * The finished text of a batch's values, to be taken row by row. Nulls cost next to nothing. It is spelt a few rows at a
 * time, since a line takes from every column, and the text of them all should stay in the processor's cache.
 */
final class Fields {
    private static final int VALUES_AT_A_TIME = 1 << 15;
    private static final int LEAST_ROWS_AT_A_TIME = 64;

    final int wordsPerRow;

    /** For each column, the text of the values that were last spelt, and how many of them have been taken. */
    final byte[][] bytes;

    final int[][] offsets;
    final int[] taken;

    private final LineFormat format;
    private final int rows;
    private final Column[] values;

    /** For each column that has nulls, the rows of its values. */
    private final int[] @Nullable [] rowsOfValues;

    /** A bit for each column that has no nulls. */
    private final long[] presentInAll;

    /** For each row, a bit for each other column that has a value there. */
    private final long[] presentInRow;

    private final int rowsAtATime;

    Fields(Batch batch, LineFormat format) {
        this.format = format;
        rows = batch.size();
        int columns = batch.columns().size();
        wordsPerRow = (columns + Long.SIZE - 1) / Long.SIZE;
        bytes = new byte[columns][];
        offsets = new int[columns][];
        taken = new int[columns];
        values = new Column[columns];
        rowsOfValues = new int[columns][];
        presentInAll = new long[wordsPerRow];
        presentInRow = new long[wordsPerRow * rows];
        long count = 0;
        for (int column = 0; column < columns; column++) {
            values[column] = withoutNulls(column, batch.column(column));
            count += values[column].size();
        }
        int turns = (int) (1 + count / VALUES_AT_A_TIME);
        rowsAtATime = Math.max(LEAST_ROWS_AT_A_TIME, (rows + turns - 1) / turns);
    }

    /** Spells some rows from this one on, and returns the row after them. */
    int spell(int from) {
        int to = Math.min(rows, from + rowsAtATime);
        int[] range = Columns.range(from, to);
        for (int column = 0; column < values.length; column++) {
            int[] present = rowsOfValues[column];
            int[] wanted = present == null ? range : Columns.range(before(present, from), before(present, to));
            Column all = values[column];
            BytesColumn text =
                    format.fields(column, wanted.length == all.size() ? all : all.gather(wanted, 0, wanted.length));
            bytes[column] = text.bytes();
            offsets[column] = text.offsets();
            taken[column] = 0;
        }
        return to;
    }

    /** A bit for each of 64 columns, set if the row has a value there. */
    long present(int row, int word) {
        return presentInAll[word] | presentInRow[row * wordsPerRow + word];
    }

    private static int before(int[] present, int row) {
        return PresentValues.firstFrom(present, 0, present.length, row);
    }

    private Column withoutNulls(int column, Column stored) {
        int word = column / Long.SIZE;
        long bit = 1L << (column % Long.SIZE);
        if (stored.nulls() == null) {
            presentInAll[word] |= bit;
            return stored;
        }
        PresentValues present = PresentValues.of(stored);
        rowsOfValues[column] = present.rows();
        for (int row : present.rows()) {
            presentInRow[row * wordsPerRow + word] |= bit;
        }
        return present.values();
    }
}
