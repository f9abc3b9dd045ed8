package io.millrace.speculative;

import io.millrace.core.RunRecord;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides which tasks get a copy: a pure function of observations, in time linear in the running attempts. */
final class CopyPolicy {
    /** If a second copy is no better, the task itself is at fault. */
    static final int MOST_COPIES_OF_A_TASK = 2;

    /** A stall is this many times the reports' interval, the peers' longest silence, and the attempt's own. */
    private static final int STALL_FACTOR = 4;

    /** The time left must be this many times a fresh attempt's, and {@link #LEAST_GAIN_SECONDS} more. */
    private static final double GAIN_FACTOR = 1.25;

    private static final double LEAST_GAIN_SECONDS = 5;

    private final Observations job;
    private final CopyRules rules;
    private final Peers peers;
    private final SlowNodes slowNodes = new SlowNodes();
    private final IdentityHashMap<Runner, Lag> lags = new IdentityHashMap<>();

    private CopyPolicy(Observations job, CopyRules rules) {
        this.job = job;
        this.rules = rules;
        this.peers = new Peers(job);
    }

    /** The copies to start now: of maps and then of reducers, each with the most urgent first. */
    static List<Copy> decide(Observations job, CopyRules rules) {
        CopyPolicy policy = new CopyPolicy(job, rules);
        policy.measure();
        List<Copy> copies = new ArrayList<>(policy.choose(RunRecord.Phase.MAP));
        // A copy of a reducer would only wait beside the first, in a container that a map may need.
        if (job.maps().finished() == job.maps().tasks()) {
            copies.addAll(policy.choose(RunRecord.Phase.REDUCE));
        }
        return copies;
    }

    private void measure() {
        for (Runner runner : job.succeeded()) {
            for (Runner.Past past : runner.past()) {
                if (past.phase() == Phase.MAP || past.phase() == Phase.REDUCE) {
                    slowNodes.add(runner.node(), Lag.wasSlow(past.speed(), peers.of(runner, past.phase())));
                }
            }
        }
        for (Observations.Task task : job.running()) {
            for (Runner runner : task.attempts()) {
                Lag lag = Lag.of(runner, peers.of(runner, runner.pace().phase()), job.nowMillis(), rules);
                if (lag != null) {
                    lags.put(runner, lag);
                }
                if (lag == null ? runner.pace().showsProgress() : lag.certain()) {
                    slowNodes.add(runner.node(), lag != null);
                }
            }
        }
    }

    private List<Copy> choose(RunRecord.Phase type) {
        Observations.Side side = job.side(type);
        if (!side.speculates()) {
            return List.of();
        }
        List<Copy> wanted = new ArrayList<>();
        int running = 0;
        int liveCopies = 0;
        int queuedCopies = 0;
        for (Observations.Task task : job.running()) {
            if (task.newest().type() == type) {
                running++;
                liveCopies += task.attempts().size() - 1 + task.queued();
                queuedCopies += task.queued();
                Copy copy = copyOf(task);
                if (copy != null) {
                    wanted.add(copy);
                }
            }
        }
        if (side.queued() > queuedCopies) {
            // Containers are short, and a task that has not started makes better use of one.
            wanted.removeIf(copy -> copy.cause() != Copy.Cause.STALL);
        }
        wanted.sort(Copy.MOST_URGENT_FIRST);
        int room = Math.max(0, rules.budget(side.tasks(), running) - liveCopies);
        return wanted.subList(0, Math.min(room, wanted.size()));
    }

    private @Nullable Copy copyOf(Observations.Task task) {
        if (task.committing() || task.queued() > 0 || task.copies() >= MOST_COPIES_OF_A_TASK) {
            return null;
        }
        Copy copy = null;
        for (Runner runner : task.attempts()) {
            copy = copyOf(runner);
            if (copy == null) {
                return null;
            }
        }
        // A copy that is slow on a sound node shows that the work itself is slow.
        boolean slowAgain = task.attempts().size() > 1 && copy != null && copy.cause() == Copy.Cause.SLOW;
        return slowAgain ? null : copy;
    }

    private @Nullable Copy copyOf(Runner runner) {
        Pace pace = runner.pace();
        double silence = pace.last().secondsUntil(job.nowMillis());
        if (silence >= rules.stallSeconds() && silence >= STALL_FACTOR * usualSilence(runner)) {
            double untilTimeout =
                    rules.timeoutSeconds() > 0 ? rules.timeoutSeconds() - silence : Double.POSITIVE_INFINITY;
            return new Copy(runner, Copy.Cause.STALL, silence, untilTimeout);
        }
        Lag lag = lags.get(runner);
        if (lag == null) {
            return null;
        }
        boolean onSlowNode = slowNodes.contains(runner.node());
        if (!(lag.certain() || onSlowNode)
                || lag.secondsLeft() < GAIN_FACTOR * freshSeconds(runner, lag) + LEAST_GAIN_SECONDS) {
            return null;
        }
        Copy.Cause cause = onSlowNode ? Copy.Cause.SLOW_NODE : Copy.Cause.SLOW;
        return new Copy(runner, cause, lag.slowdown(), lag.secondsLeft() + laterSeconds(runner));
    }

    /** When most peers are silent too, the cause is their work or a service that all use, and no copy would help. */
    private double usualSilence(Runner runner) {
        double ofPeers = peers.of(runner, runner.pace().phase()).silenceSeconds();
        return Math.max(rules.reportSeconds(), Math.max(ofPeers, runner.pace().silenceSeconds()));
    }

    /** How long a new attempt would take to get to the end of the phase that this one is in. */
    private double freshSeconds(Runner runner, Lag lag) {
        Pace pace = runner.pace();
        double seconds = lag.freshSeconds();
        if (pace.origin().waitsForMaps()) {
            // The last few fetches are no guide to all of them.
            seconds = Math.min(seconds, 1 / pace.peak());
        }
        for (Runner.Past past : runner.past()) {
            Norm norm = peers.of(runner, past.phase());
            double usual = past.phase() == Phase.START ? norm.wholeSeconds() : norm.secondsFor(runner.inputBytes());
            seconds += usual > 0 ? Math.min(usual, past.repeatSeconds()) : past.repeatSeconds();
        }
        return seconds;
    }

    private double laterSeconds(Runner runner) {
        return Phase.of(runner.type()).stream()
                .filter(phase -> phase.compareTo(runner.pace().phase()) > 0)
                .mapToDouble(phase -> peers.of(runner, phase).secondsFor(runner.inputBytes()))
                .sum();
    }
}
