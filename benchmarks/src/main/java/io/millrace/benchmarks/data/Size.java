package io.millrace.benchmarks.data;

import java.util.Locale;

/** How much of a data set to generate. */
public enum Size {
    FULL,
    TENTH,
    /** About 1,000 rows in the largest table, which leaves start-up as the only cost. */
    TINY;

    /** The factor by which every table shrinks, in a data set whose largest has this many rows at full size. */
    double fraction(long largestTableRows) {
        return switch (this) {
            case FULL -> 1;
            case TENTH -> 0.1;
            case TINY -> 1000.0 / largestTableRows;
        };
    }

    /** The rows of a table that has this many at full size, and is the largest of its data set. */
    public long of(long fullRows) {
        return Math.round(fullRows * fraction(fullRows));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
