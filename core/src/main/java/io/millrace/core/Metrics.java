package io.millrace.core;

/** One task's tally of each {@link Metric}. Not thread-safe. */
public final class Metrics {
    private final long[] totals = new long[Metric.values().length];

    public void add(Metric metric, long amount) {
        totals[metric.ordinal()] += amount;
    }

    public long get(Metric metric) {
        return totals[metric.ordinal()];
    }
}
