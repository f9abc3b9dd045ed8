package io.millrace.combiners;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Arrays;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongUnaryOperator;

/** Exact percentiles of one group's doubles, which are given as {@link DoubleRanks}. */
final class Percentiles {
    private static final int MAX_SORTED_VALUES = 4096;
    private static final int BIN_BITS = 12;

    private final double[] fractions;

    /** Values that can be read any number of times, in any order. */
    @FunctionalInterface
    interface Source {
        void scan(Run run) throws IOException;
    }

    /** Takes some of the values. */
    @FunctionalInterface
    interface Run {
        void accept(long[] ranks, int from, int to);
    }

    Percentiles(double[] fractions) {
        this.fractions = fractions.clone();
    }

    int count() {
        return fractions.length;
    }

    /** Of at least one value, which it may reorder. */
    double[] of(long[] ranks, int from, int to) throws IOException {
        if (to - from > MAX_SORTED_VALUES) {
            return of(run -> run.accept(ranks, from, to), to - from);
        }
        Arrays.sort(ranks, from, to);
        return interpolate(to - from, position -> ranks[from + (int) position]);
    }

    /** Of {@code count} values, at least one, in a few passes and constant memory. */
    double[] of(Source source, long count) throws IOException {
        TreeMap<Long, Long> rankAtPosition = new TreeMap<>();
        for (double fraction : fractions) {
            rankAtPosition.put((long) Math.floor(fraction * (count - 1)), 0L);
            rankAtPosition.put((long) Math.ceil(fraction * (count - 1)), 0L);
        }
        select(source, Long.MIN_VALUE, Long.MAX_VALUE, 0, rankAtPosition);
        return interpolate(count, position -> requireNonNull(rankAtPosition.get(position)));
    }

    private double[] interpolate(long count, LongUnaryOperator rankAtPosition) {
        double[] results = new double[fractions.length];
        for (int index = 0; index < results.length; index++) {
            double position = fractions[index] * (count - 1);
            double below = Math.floor(position);
            double above = Math.ceil(position);
            double lower = Double.longBitsToDouble(DoubleRanks.bits(rankAtPosition.applyAsLong((long) below)));
            double upper = Double.longBitsToDouble(DoubleRanks.bits(rankAtPosition.applyAsLong((long) above)));
            results[index] = lower == upper ? lower : (above - position) * lower + (position - below) * upper;
        }
        return results;
    }

    /**
     * Fills in the wanted positions, whose values lie from {@code least} to {@code greatest}, the first of which is at
     * {@code firstPosition}. One pass counts that range in bins, and only the bins with a wanted position go on.
     */
    private static void select(
            Source source, long least, long greatest, long firstPosition, SortedMap<Long, Long> wanted)
            throws IOException {
        if (least == greatest) {
            wanted.replaceAll((position, unknown) -> least);
            return;
        }
        Bins bins = new Bins(least, greatest);
        source.scan(bins);
        long position = firstPosition;
        for (int bin = 0; bin < bins.counts.length; bin++) {
            long end = position + bins.counts[bin];
            if (end > position && !wanted.subMap(position, end).isEmpty()) {
                select(source, bins.minima[bin], bins.maxima[bin], position, wanted.subMap(position, end));
            }
            position = end;
        }
    }

    private static final class Bins implements Run {
        private final long[] counts = new long[1 << BIN_BITS];
        private final long[] minima = new long[counts.length];
        private final long[] maxima = new long[counts.length];
        private final long least;
        private final long greatest;
        private final int shift;

        Bins(long least, long greatest) {
            this.least = least;
            this.greatest = greatest;
            shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(greatest - least) - BIN_BITS);
            Arrays.fill(minima, Long.MAX_VALUE);
            Arrays.fill(maxima, Long.MIN_VALUE);
        }

        @Override
        public void accept(long[] ranks, int from, int to) {
            for (int i = from; i < to; i++) {
                long rank = ranks[i];
                if (rank >= least && rank <= greatest) {
                    int bin = (int) ((rank - least) >>> shift);
                    counts[bin]++;
                    minima[bin] = Math.min(minima[bin], rank);
                    maxima[bin] = Math.max(maxima[bin], rank);
                }
            }
        }
    }
}
