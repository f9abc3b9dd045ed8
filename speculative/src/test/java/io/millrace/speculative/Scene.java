package io.millrace.speculative;

import io.millrace.core.RunRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Attempts that all began at time 0 and have reported every second since, for the policy to judge at one moment. */
final class Scene {
    static final int USUAL_SECONDS = 30;
    private static final double USUAL_BYTES = 1e8;

    final List<Observations.Task> running = new ArrayList<>();
    final List<Runner> succeeded = new ArrayList<>();
    boolean mapsSpeculate = true;
    int queuedMaps;
    int unfinishedMaps;

    private final int nowSeconds;
    private int tasks;

    /** By default, a healthy map on a node of its own. */
    final class Actor {
        Phase phase = Phase.MAP;
        int task = tasks++;
        int number;
        String node = "node-" + task;
        String peers = "";
        double size = 1;
        double density = 1;
        double slowdown = 1;
        int setUpSeconds;
        int silentFrom = Integer.MAX_VALUE;
        int recordSeconds = 1;
        boolean showsProgress = true;

        private Runner play() {
            RunRecord.Phase type = phase == Phase.MAP ? RunRecord.Phase.MAP : RunRecord.Phase.REDUCE;
            Runner runner = Runner.launched(type, task, number, node, 0);
            double wholeSeconds = USUAL_SECONDS * size * density * slowdown;
            for (int second = 1; second <= Math.min(nowSeconds, silentFrom); second += recordSeconds) {
                double fraction = Math.min(1, Math.max(0, second - setUpSeconds) / wholeSeconds);
                boolean waits = phase == Phase.SHUFFLE && unfinishedMaps > 0;
                runner = runner.after(new Reading(
                        1000L * second,
                        phase,
                        showsProgress ? fraction : 0,
                        size * USUAL_BYTES,
                        (long) (fraction * size * density * 1e6),
                        (long) (fraction * 1000),
                        waits,
                        peers));
                if (fraction == 1) {
                    succeeded.add(runner.succeeded());
                    return null;
                }
            }
            return runner;
        }
    }

    Scene(int nowSeconds) {
        this.nowSeconds = nowSeconds;
    }

    Scene add(int count, Consumer<Actor> traits) {
        for (int each = 0; each < count; each++) {
            Actor actor = new Actor();
            traits.accept(actor);
            Runner runner = actor.play();
            if (runner != null) {
                running.add(new Observations.Task(List.of(runner), 0, 0, false));
            }
        }
        return this;
    }

    Scene healthy(int count) {
        return add(count, actor -> {});
    }

    /** Gives the first running task a copy that has run for as long. */
    Scene copyFirst(Consumer<Actor> traits) {
        Runner original = running.get(0).newest();
        Actor copy = new Actor();
        copy.task = original.task();
        copy.number = 1;
        traits.accept(copy);
        running.set(0, new Observations.Task(List.of(original, copy.play()), 0, 1, false));
        return this;
    }

    Observations observe() {
        return new Observations(
                1000L * nowSeconds,
                running,
                succeeded,
                new Observations.Side(mapsSpeculate, tasks, tasks - unfinishedMaps, queuedMaps),
                new Observations.Side(true, tasks, 0, 0));
    }

    List<Copy> decide() {
        return CopyPolicy.decide(observe(), Simulation.RULES);
    }

    List<Integer> copied() {
        return decide().stream().map(copy -> copy.of().task()).toList();
    }
}
