package io.millrace.skewjoin;

/** Which rows a join returns. */
public enum JoinType {
    INNER,
    LEFT,
    RIGHT,
    FULL,
    /** Each left row that has a match, once: SQL's EXISTS. */
    SEMI,
    /** Each left row that has no match: SQL's NOT EXISTS. */
    ANTI;

    /** Whether rows of this side that match nothing appear in the result. */
    public boolean preserves(Side side) {
        return this == FULL || (side == Side.LEFT ? this == LEFT || this == ANTI : this == RIGHT);
    }

    /** Whether the result has the columns of both sides, and a row for each match. */
    public boolean returnsPairs() {
        return this != SEMI && this != ANTI;
    }
}
