package io.millrace.skewjoin;

/**
 * The work of a join: its rows in plus its rows out. Under a condition every pair with equal keys counts as a row out,
 * since it may have to be tested.
 */
record JoinCosts(JoinType type, boolean hasCondition) {
    /** Of the rows with one key. */
    double of(double leftRows, double rightRows) {
        return leftRows + shuffledRightRows(rightRows) + output(leftRows, rightRows);
    }

    double output(double leftRows, double rightRows) {
        if (leftRows == 0 || rightRows == 0) {
            return (type.preserves(Side.LEFT) ? leftRows : 0) + (type.preserves(Side.RIGHT) ? rightRows : 0);
        }
        if (type.returnsPairs() || hasCondition) {
            return leftRows * rightRows;
        }
        return type == JoinType.SEMI ? leftRows : 0;
    }

    /** Maps drop the repeats of a key whose presence is all that matters. */
    double shuffledRightRows(double rightRows) {
        return type.returnsPairs() || hasCondition ? rightRows : Math.min(rightRows, 1);
    }
}
