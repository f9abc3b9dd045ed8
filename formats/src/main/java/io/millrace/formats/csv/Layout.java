package io.millrace.formats.csv;

import java.io.Serializable;

/**
 * The shape of the records in one file.
 *
 * @param dataStart the offset in the text that follows any byte-order mark, title and header
 * @param columns the fields of a record that hold values
 * @param width the fields of a record: one more than the columns if lines end in a delimiter
 * @param multiline whether line breaks were seen inside quotes
 */
record Layout(Dialect dialect, long dataStart, int columns, int width, boolean multiline) implements Serializable {
    static final int MAX_COLUMNS = 50_000;

    Layout startingAt(long offset) {
        return new Layout(dialect, offset, columns, width, multiline);
    }
}
