package io.millrace.formats.write;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.PresentValues;

/** The finished text of a batch's values, to be taken row by row. Nulls cost next to nothing. */
final class Fields {
    final int wordsPerRow;

    /** For each column, the text of its values that are not null, and how many of them have been taken. */
    final byte[][] bytes;

    final int[][] offsets;
    final int[] taken;

    /** A bit for each column that has no nulls. */
    private final long[] presentInAll;

    /** For each row, a bit for each other column that has a value there. */
    private final long[] presentInRow;

    Fields(Batch batch, LineFormat format) {
        int columns = batch.columns().size();
        wordsPerRow = (columns + Long.SIZE - 1) / Long.SIZE;
        bytes = new byte[columns][];
        offsets = new int[columns][];
        taken = new int[columns];
        presentInAll = new long[wordsPerRow];
        presentInRow = new long[wordsPerRow * batch.size()];
        for (int column = 0; column < columns; column++) {
            BytesColumn text = format.fields(column, notePresent(column, batch.column(column)));
            bytes[column] = text.bytes();
            offsets[column] = text.offsets();
        }
    }

    /** A bit for each of 64 columns, set if the row has a value there. */
    long present(int row, int word) {
        return presentInAll[word] | presentInRow[row * wordsPerRow + word];
    }

    private Column notePresent(int column, Column values) {
        int word = column / Long.SIZE;
        long bit = 1L << (column % Long.SIZE);
        if (values.nulls() == null) {
            presentInAll[word] |= bit;
            return values;
        }
        PresentValues present = PresentValues.of(values);
        for (int row : present.rows()) {
            presentInRow[row * wordsPerRow + word] |= bit;
        }
        return present.values();
    }
}
