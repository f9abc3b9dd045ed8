package io.millrace.speculative;

import io.millrace.core.RunRecord;
import java.util.ArrayList;
import java.util.List;

/**
 * All that is known of one attempt. Immutable, and of constant size however many readings it has seen.
 *
 * @param number Hadoop's number for it within its task
 * @param past the phases behind it
 */
record Runner(RunRecord.Phase type, int task, int number, String node, List<Past> past, Pace pace) {
    /** A phase that is over. {@code repeatSeconds} is how long it would take again, with no maps to wait for. */
    record Past(Phase phase, Speed speed, double repeatSeconds) {}

    static Runner launched(RunRecord.Phase type, int task, int number, String node, long millis) {
        Reading launch = Reading.atLaunch(millis);
        return new Runner(type, task, number, node, List.of(), Pace.opening(launch, launch));
    }

    Runner after(Reading next) {
        if (next.phase().compareTo(pace.phase()) < 0) {
            return this;
        }
        if (next.phase() == pace.phase()) {
            return new Runner(type, task, number, node, past, pace.after(next));
        }
        List<Past> over = new ArrayList<>(past);
        over.add(ended(pace, next));
        for (Phase skipped : Phase.of(type)) {
            if (skipped.compareTo(pace.phase()) > 0 && skipped.compareTo(next.phase()) < 0) {
                over.add(ended(Pace.opening(pace.last(), pace.last().opening(skipped)), next));
            }
        }
        return new Runner(type, task, number, node, List.copyOf(over), Pace.opening(pace.last(), next));
    }

    /** Closes its last phase at its last reading. */
    Runner succeeded() {
        List<Past> over = new ArrayList<>(past);
        over.add(ended(pace, pace.last()));
        return new Runner(type, task, number, node, List.copyOf(over), pace);
    }

    double inputBytes() {
        return pace.last().inputBytes();
    }

    String peers() {
        return pace.last().peers();
    }

    private static Past ended(Pace pace, Reading end) {
        Speed speed = pace.ended(end);
        boolean waited = pace.origin().waitsForMaps() && pace.peak() > 0;
        return new Past(pace.phase(), speed, waited ? 1 / pace.peak() : speed.seconds());
    }
}
