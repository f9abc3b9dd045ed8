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

    Page slice(int from, int to) {
        return to - from == size()
                ? this
                : new Page(
                        rows.slice(from, to),
                        first + from,
                        Arrays.copyOfRange(partitionStart, from, to),
                        Arrays.copyOfRange(partitionEnd, from, to),
                        Arrays.copyOfRange(peersStart, from, to),
                        Arrays.copyOfRange(peersEnd, from, to));
    }

    long[] each(IntToLongFunction valueOfRow) {
        long[] values = new long[size()];
        Arrays.setAll(values, valueOfRow);
        return values;
    }
}
