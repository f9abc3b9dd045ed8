package io.millrace.formats.parquet.read;

import io.millrace.columnar.batch.Column;
import java.io.IOException;

/**
 * Reads one column of one row group as columns of the table's type.
 *
 * <p>A column of wide values may have to end early, and then so must the batch. So each batch is made in two steps:
 * every reader is asked to {@link #prepare}, and then all {@link #take} the smallest number of rows offered.
 */
interface ColumnReader {
    /** Moves forward to a range of rows, once all that was prepared has been taken. */
    void startRange(long from, long to);

    /** Returns how many rows can be taken: at least one, and at most {@code maxRows}, which lie within the range. */
    int prepare(int maxRows) throws IOException;

    Column take(int rows);
}
