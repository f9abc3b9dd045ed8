package io.millrace.benchmarks;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One contender's runs of one workload. The result is described as the first run left it. */
record Outcome(List<Timing> runs, Fingerprint fingerprint, long outputBytes, Optional<JoinBalance> balance) {
    Outcome plus(Timing run) {
        return new Outcome(Stream.concat(runs.stream(), Stream.of(run)).toList(), fingerprint, outputBytes, balance);
    }

    double medianSeconds() {
        return Medians.of(runs, Timing::seconds);
    }

    long peakResidentBytes() {
        return runs.stream().mapToLong(Timing::peakResidentBytes).max().orElseThrow();
    }
}
