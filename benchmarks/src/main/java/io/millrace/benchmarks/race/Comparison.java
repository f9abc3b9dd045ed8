package io.millrace.benchmarks.race;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** How every contender did on one workload. A figure that was not measured is NaN. */
public record Comparison(String workload, Map<Contender, Outcome> outcomes, Set<Contender> failed) {
    public boolean agrees() {
        return outcomes.values().stream().map(Outcome::fingerprint).distinct().count() <= 1;
    }

    public boolean isSound() {
        return failed.isEmpty() && agrees();
    }

    public double figure(Contender contender, ToDoubleFunction<Outcome> measure) {
        Outcome outcome = outcomes.get(contender);
        return outcome == null ? Double.NaN : measure.applyAsDouble(outcome);
    }

    public Comparison renaming(Contender from, Contender to) {
        UnaryOperator<Contender> rename = contender -> contender.equals(from) ? to : contender;
        return new Comparison(
                workload,
                outcomes.entrySet().stream()
                        .collect(Collectors.toMap(entry -> rename.apply(entry.getKey()), Map.Entry::getValue)),
                failed.stream().map(rename).collect(Collectors.toSet()));
    }

    /** Of those among {@code contenders} that finished. */
    public Optional<Contender> fastest(List<Contender> contenders) {
        return contenders.stream()
                .filter(outcomes::containsKey)
                .min(Comparator.comparingDouble(contender -> figure(contender, Outcome::medianSeconds)));
    }

    /** Results that differ did different work, so they have no ratio. */
    public double ratio(Contender over, Contender under, ToDoubleFunction<Outcome> measure) {
        return agrees() ? figure(over, measure) / figure(under, measure) : Double.NaN;
    }
}
