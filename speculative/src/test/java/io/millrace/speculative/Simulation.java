package io.millrace.speculative;

import io.millrace.core.RunRecord;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** A job on a simulated cluster, in steps of a second, with the policy in place of the application master's speculator. */
final class Simulation {
    static final CopyRules RULES = new CopyRules(1, 60, 600, 10, 0.01, 0.1);

    private static final int NODES = 1000;
    private static final int SLOTS_PER_NODE = 2;
    private static final double USUAL_BYTES = 1e8;
    private static final Map<Phase, Double> USUAL_SECONDS = Map.of(
            Phase.START,
            3.0,
            Phase.MAP,
            40.0,
            Phase.MERGE,
            4.0,
            Phase.SHUFFLE,
            12.0,
            Phase.SORT,
            1.0,
            Phase.REDUCE,
            30.0);

    /** The shares of nodes that are slow, and of attempts that freeze. */
    record Faults(double slowNodes, double stalls) {}

    static final class Task {
        RunRecord.Phase type;
        int index;
        double size;
        /** Records in a byte, against the usual. They are what takes time. */
        double density;

        final List<Try> live = new ArrayList<>();
        int attempts;
        int queued;
        int copies;
        boolean finished;
    }

    static final class Try {
        Task task;
        int node;
        double speed;
        int age;
        int stallAge = Integer.MAX_VALUE;
        int pausedUntil;
        int phase;
        double fraction;
        double records;
        Runner runner;

        boolean stalled() {
            return age >= stallAge;
        }
    }

    final List<String> healthyCopied = new ArrayList<>();
    final Map<Copy.Cause, Integer> copies = new EnumMap<>(Copy.Cause.class);
    int stalls;
    int timeouts;
    int mostCopiesAtOnce;
    int scansAtBudget;
    int scansOverBudget;
    int seconds;

    private final Random random;
    private final Faults faults;
    private final CopyRules rules;
    private final boolean speculates;
    private final double[] nodeSpeed = new double[NODES];
    private final List<Integer> freeSlots = new ArrayList<>();
    private final List<Task> maps = new ArrayList<>();
    private final List<Task> reducers = new ArrayList<>();
    private final Deque<Task> mapQueue = new ArrayDeque<>();
    private final Deque<Task> reducerQueue = new ArrayDeque<>();
    private final List<Runner> succeeded = new ArrayList<>();
    private int finishedMaps;
    private int finishedReducers;

    Simulation(long seed, Faults faults, CopyRules rules, boolean speculates) {
        this.random = new Random(seed);
        this.faults = faults;
        this.rules = rules;
        this.speculates = speculates;
        for (int node = 0; node < NODES; node++) {
            nodeSpeed[node] = random.nextDouble() < faults.slowNodes() ? between(0.05, 0.2) : between(0.85, 1.15);
            freeSlots.addAll(Collections.nCopies(SLOTS_PER_NODE, node));
        }
        addTasks(RunRecord.Phase.MAP, 2500, maps, mapQueue);
        addTasks(RunRecord.Phase.REDUCE, 400, reducers, reducerQueue);
    }

    Simulation run() {
        while (finishedReducers < reducers.size()) {
            seconds++;
            launch(mapQueue);
            if (finishedMaps > maps.size() / 2) {
                launch(reducerQueue);
            }
            for (List<Task> tasks : List.of(maps, reducers)) {
                tasks.forEach(task -> List.copyOf(task.live).forEach(this::advance));
            }
            if (speculates) {
                speculate();
            }
        }
        return this;
    }

    private void addTasks(RunRecord.Phase type, int count, List<Task> tasks, Deque<Task> queue) {
        for (int index = 0; index < count; index++) {
            Task task = new Task();
            task.type = type;
            task.index = index;
            double kind = random.nextDouble();
            task.size = kind < 0.01 ? between(3, 10) : kind < 0.06 ? between(0.01, 0.3) : between(0.7, 1.3);
            task.density = kind > 0.99 ? between(3, 6) : 1;
            task.queued = 1;
            tasks.add(task);
            queue.add(task);
        }
    }

    private void launch(Deque<Task> queue) {
        while (!queue.isEmpty() && !freeSlots.isEmpty()) {
            Task task = queue.remove();
            task.queued--;
            if (task.finished) {
                continue;
            }
            Try attempt = new Try();
            attempt.task = task;
            attempt.node = freeSlots.remove(random.nextInt(freeSlots.size()));
            attempt.speed = nodeSpeed[attempt.node] * between(0.8, 1.25);
            if (random.nextDouble() < faults.stalls()) {
                attempt.stallAge = 1 + random.nextInt(task.type == RunRecord.Phase.MAP ? 50 : 300);
            }
            attempt.runner =
                    Runner.launched(task.type, task.index, task.attempts++, "node-" + attempt.node, 1000L * seconds);
            task.live.add(attempt);
        }
    }

    private void advance(Try attempt) {
        Task task = attempt.task;
        if (task.finished) {
            return;
        }
        attempt.age++;
        if (attempt.stalled()) {
            waitForTimeout(attempt);
            return;
        }
        if (random.nextDouble() < 0.005) {
            attempt.pausedUntil = attempt.age + 3;
        }
        if (attempt.age < attempt.pausedUntil) {
            return;
        }
        List<Phase> phases = Phase.of(task.type);
        work(attempt, phases.get(attempt.phase));
        boolean done = attempt.fraction >= 1 && attempt.phase == phases.size() - 1;
        if (attempt.fraction >= 1 && !done) {
            attempt.phase++;
            attempt.fraction = 0;
        }
        if (attempt.phase > 0) {
            report(attempt, phases.get(attempt.phase));
        }
        if (done) {
            finish(attempt);
        }
    }

    private void work(Try attempt, Phase phase) {
        Task task = attempt.task;
        boolean byRecords = phase == Phase.MAP || phase == Phase.REDUCE;
        double work = phase == Phase.START ? 1 : task.size * (byRecords ? task.density : 1);
        // A cold JVM is slow at first.
        double warmth = phase != Phase.START && attempt.age < 9 ? 0.4 : 1;
        double step = attempt.speed * warmth * between(0.5, 1.5) / (work * USUAL_SECONDS.get(phase));
        double available = phase == Phase.SHUFFLE ? (double) finishedMaps / maps.size() : 1;
        double reached = Math.min(available, attempt.fraction + step);
        attempt.records += byRecords ? (reached - attempt.fraction) * work * 1e6 : 0;
        attempt.fraction = reached;
    }

    private void report(Try attempt, Phase phase) {
        boolean fetching = phase == Phase.SHUFFLE;
        attempt.runner = attempt.runner.after(new Reading(
                1000L * seconds,
                phase,
                attempt.fraction,
                attempt.task.size * USUAL_BYTES,
                (long) attempt.records,
                (long) (maps.size() * (fetching ? attempt.fraction : 1)),
                fetching && finishedMaps < maps.size(),
                ""));
    }

    private void waitForTimeout(Try attempt) {
        stalls += attempt.age == attempt.stallAge ? 1 : 0;
        boolean waitsForMaps = attempt.task.type == RunRecord.Phase.REDUCE && finishedMaps < maps.size();
        if (attempt.age - attempt.stallAge < rules.timeoutSeconds() || waitsForMaps) {
            return;
        }
        Task task = attempt.task;
        task.live.remove(attempt);
        freeSlots.add(attempt.node);
        if (task.live.isEmpty() && task.queued == 0) {
            timeouts++;
            enqueue(task);
        }
    }

    private void finish(Try winner) {
        Task task = winner.task;
        task.finished = true;
        task.live.forEach(attempt -> freeSlots.add(attempt.node));
        task.live.clear();
        succeeded.add(winner.runner.succeeded());
        if (task.type == RunRecord.Phase.MAP) {
            finishedMaps++;
        } else {
            finishedReducers++;
        }
    }

    private void enqueue(Task task) {
        task.queued++;
        (task.type == RunRecord.Phase.MAP ? mapQueue : reducerQueue).add(task);
    }

    private void speculate() {
        List<Observations.Task> running = Stream.concat(maps.stream(), reducers.stream())
                .filter(task -> !task.live.isEmpty())
                .map(task -> new Observations.Task(
                        task.live.stream().map(attempt -> attempt.runner).toList(), task.queued, task.copies, false))
                .toList();
        Observations job = new Observations(
                1000L * seconds,
                running,
                succeeded.subList(Math.max(0, succeeded.size() - Observations.SUCCEEDED_KEPT), succeeded.size()),
                new Observations.Side(true, maps.size(), finishedMaps, mapQueue.size()),
                new Observations.Side(true, reducers.size(), finishedReducers, reducerQueue.size()));
        List<Copy> decided = CopyPolicy.decide(job, rules);
        for (Copy copy : decided) {
            Task task = (copy.of().type() == RunRecord.Phase.MAP ? maps : reducers)
                    .get(copy.of().task());
            if (task.live.stream().anyMatch(attempt -> !attempt.stalled() && nodeSpeed[attempt.node] > 0.5)) {
                healthyCopied.add(seconds + " s, task " + task.index + ": "
                        + copy.note(task.attempts, 0).why());
            }
            copies.merge(copy.cause(), 1, Integer::sum);
            task.copies++;
            enqueue(task);
        }
        for (List<Task> tasks : List.of(maps, reducers)) {
            if (decided.stream().anyMatch(copy -> copy.of().type() == tasks.get(0).type)) {
                checkBudget(tasks);
            }
        }
    }

    private void checkBudget(List<Task> tasks) {
        List<Task> running = tasks.stream().filter(task -> !task.live.isEmpty()).toList();
        int live = running.stream()
                .mapToInt(task -> task.live.size() + task.queued - 1)
                .sum();
        double share = Math.max(rules.shareOfAll() * tasks.size(), rules.shareOfRunning() * running.size());
        int budget = Math.max(rules.leastBudget(), (int) share);
        mostCopiesAtOnce = Math.max(mostCopiesAtOnce, live);
        scansAtBudget += live == budget ? 1 : 0;
        scansOverBudget += live > budget ? 1 : 0;
    }

    private double between(double low, double high) {
        return low + (high - low) * random.nextDouble();
    }
}
