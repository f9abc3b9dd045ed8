package io.millrace.benchmarks;

import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/** How every contender did on one workload. A figure that was not measured is NaN. */
record Comparison(String workload, Map<Contender, Outcome> outcomes, Set<Contender> failed) {
    boolean agrees() {
        return outcomes.values().stream().map(Outcome::fingerprint).distinct().count() <= 1;
    }

    boolean isSound() {
        return failed.isEmpty() && agrees();
    }

    double figure(Contender contender, ToDoubleFunction<Outcome> measure) {
        Outcome outcome = outcomes.get(contender);
        return outcome == null ? Double.NaN : measure.applyAsDouble(outcome);
    }

    /** Results that differ did different work, so they have no ratio. */
    double ratio(Contender over, Contender under, ToDoubleFunction<Outcome> measure) {
        return agrees() ? figure(over, measure) / figure(under, measure) : Double.NaN;
    }
}
