package io.millrace.core;

/** What the operators count. Each becomes a Hadoop counter, and appears in the run record. */
public enum Metric {
    /** Rows that reached a partial aggregate. */
    PARTIAL_ROWS_IN,
    /** Partial states that it passed on. */
    PARTIAL_ROWS_OUT,
    /** Rows that it passed on uncombined, because their keys were not repeating. */
    PARTIAL_ROWS_BYPASSED,
    /** Rows that crossed the shuffle, copies included. */
    SHUFFLED_ROWS,
    /** The heap that those rows take. */
    SHUFFLED_BYTES,
    /** Rows that a join's runtime filter dropped before the shuffle. */
    PRUNED_ROWS,
    /** Rows whose key was split over several reducers. */
    HOT_KEY_ROWS,
    /** Rows that reducers wrote to disk because a bucket did not fit in memory. */
    SPILLED_ROWS,
    /** What the rows that were written as Arrow take when they are neither compressed nor narrowed. */
    PLAIN_ARROW_BYTES,
    /** Bytes of remote files that the disk cache served. */
    CACHE_HIT_BYTES,
    /** Bytes that were looked for there, and then fetched. */
    CACHE_MISS_BYTES
}
