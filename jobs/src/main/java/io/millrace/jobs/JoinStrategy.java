package io.millrace.jobs;

/** How the two sides of a join meet. */
public enum JoinStrategy {
    /** Broadcasts a side that fits in memory, and otherwise behaves as {@link #SKEW}. */
    AUTO,
    /** Sends the smaller side to every map through the distributed cache. */
    BROADCAST,
    /** Shuffles both sides by key, without looking for hot keys. */
    HASH,
    /** Shuffles both sides, and splits the hot keys of a sample over reducers. */
    SKEW
}
