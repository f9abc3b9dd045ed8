package io.millrace.skewjoin;

/** Which rows without a match a join keeps. */
public enum JoinType {
    INNER,
    LEFT;

    /** Whether rows of this side that match nothing appear in the result, padded with nulls. */
    public boolean preserves(Side side) {
        return this == LEFT && side == Side.LEFT;
    }
}
