package io.millrace.formats;

import java.util.SplittableRandom;

/**
 * Chooses the rows of a sample by position. The rows are cut into equal strata, and each gives one short run from a random
 * place, wrapping at its end. So every row has the same chance, and data that repeats with some period cannot hide.
 */
public final class SamplePositions {
    /** Longer runs of clustered rows would tell little more. */
    private static final int RUN_ROWS = 320;

    private static final long SEED = 0x5EED;

    private SamplePositions() {}

    /** The runs for a sample of this size, and at least {@code leastRuns}. */
    public static int runsFor(int rows, int leastRuns) {
        return Math.max(leastRuns, rows / RUN_ROWS);
    }

    /** The same arguments give the same rows. */
    public static RowRanges choose(long total, int wanted, int mostRuns) {
        if (total <= wanted) {
            return RowRanges.of(0, total);
        }
        int runs = Math.min(mostRuns, wanted);
        SplittableRandom random = new SplittableRandom(SEED);
        RowRanges.Builder positions = new RowRanges.Builder();
        for (int run = 0; run < runs; run++) {
            long from = boundary(total, run, runs);
            long to = boundary(total, run + 1, runs);
            long length = Math.min(to - from, boundary(wanted, run + 1, runs) - boundary(wanted, run, runs));
            long start = random.nextLong(from, to);
            positions.add(from, from + (start + length - to));
            positions.add(start, Math.min(to, start + length));
        }
        return positions.build();
    }

    private static long boundary(long total, int part, int parts) {
        return total / parts * part + total % parts * part / parts;
    }
}
