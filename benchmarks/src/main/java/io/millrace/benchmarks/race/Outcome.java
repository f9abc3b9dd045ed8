package io.millrace.benchmarks.race;

import io.millrace.benchmarks.process.Timing;
import io.millrace.benchmarks.result.Fingerprint;
import io.millrace.benchmarks.result.JoinBalance;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One contender's runs of one workload. The result is described as the first run left it. */
public record Outcome(List<Timing> runs, Fingerprint fingerprint, long outputBytes, Optional<JoinBalance> balance) {
    Outcome plus(Timing run) {
        return new Outcome(Stream.concat(runs.stream(), Stream.of(run)).toList(), fingerprint, outputBytes, balance);
    }

    public double medianSeconds() {
        return Medians.of(runs, Timing::seconds);
    }

    public long peakResidentBytes() {
        return runs.stream().mapToLong(Timing::peakResidentBytes).max().orElseThrow();
    }
}
