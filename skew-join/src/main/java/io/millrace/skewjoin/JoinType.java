package io.millrace.skewjoin;

/** Which rows without a match a join keeps. */
public enum JoinType {
    INNER,
    LEFT
}
