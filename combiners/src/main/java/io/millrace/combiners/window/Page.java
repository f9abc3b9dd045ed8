package io.millrace.combiners.window;

import io.millrace.columnar.batch.Batch;
import java.util.Arrays;
import java.util.function.IntToLongFunction;

/**
 * Some rows, and where each stands on its tape. Ends are exclusive.
 *
 * @param first the position of the first row
 */
record Page(Batch rows, long first, long[] partitionStart, long[] partitionEnd, long[] peersStart, long[] peersEnd) {
    int size() {
        return rows.size();
    }

    long[] each(IntToLongFunction valueOfRow) {
        long[] values = new long[size()];
        Arrays.setAll(values, valueOfRow);
        return values;
    }
}
