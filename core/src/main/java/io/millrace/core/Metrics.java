package io.millrace.core;

import java.util.function.ObjLongConsumer;

/** One task's tally of each {@link Metric}. Not thread-safe. */
public final class Metrics {
    private final long[] totals = new long[Metric.values().length];

    public void add(Metric metric, long amount) {
        totals[metric.ordinal()] += amount;
    }

    /** Gives each metric that is above zero. */
    public void forEachCounted(ObjLongConsumer<Metric> action) {
        for (Metric metric : Metric.values()) {
            if (get(metric) > 0) {
                action.accept(metric, get(metric));
            }
        }
    }

    public long get(Metric metric) {
        return totals[metric.ordinal()];
    }
}
