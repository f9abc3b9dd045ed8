package io.millrace.formats.parquet.read;

import org.jspecify.annotations.Nullable;

/**
 * The statistics of a chunk or a page. Counts are negative where unknown.
 *
 * @param min no greater than any value but NaN, as stored; it need not be one of the values
 * @param max likewise, no less
 */
record Zone(long rows, long nulls, long nans, byte @Nullable [] min, byte @Nullable [] max) {
    static final long UNKNOWN = -1;

    boolean mayHoldNull() {
        return nulls != 0;
    }

    boolean mayHoldValue() {
        return nulls != rows;
    }
}
