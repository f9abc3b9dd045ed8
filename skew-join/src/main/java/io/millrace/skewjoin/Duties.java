package io.millrace.skewjoin;

/**
 * What one operator owes to a join's result. Where a join is divided so that an operator sees only some of a row's
 * candidates, it owes less than the join's type asks for.
 *
 * @param pairs whether it returns each pair of rows that match
 */
public record Duties(boolean pairs, Singles left, Singles right) {
    /** The rows of a side that are returned by themselves, once each, with nulls for the other side. */
    public enum Singles {
        NONE,
        MATCHED,
        UNMATCHED
    }

    public static Duties of(JoinType type) {
        Singles left = type.preserves(Side.LEFT) ? Singles.UNMATCHED : Singles.NONE;
        return new Duties(
                type.returnsPairs(),
                type == JoinType.SEMI ? Singles.MATCHED : left,
                type.preserves(Side.RIGHT) ? Singles.UNMATCHED : Singles.NONE);
    }

    static Duties only(Side side, Singles singles) {
        return new Duties(false, Singles.NONE, Singles.NONE).with(side, singles);
    }

    Singles singles(Side side) {
        return side.of(left, right);
    }

    /** Whether an operator must see all the candidates of this side's rows. */
    public boolean judges(Side side) {
        return singles(side) != Singles.NONE;
    }

    Duties with(Side side, Singles singles) {
        return side == Side.LEFT ? new Duties(pairs, singles, right) : new Duties(pairs, left, singles);
    }
}
