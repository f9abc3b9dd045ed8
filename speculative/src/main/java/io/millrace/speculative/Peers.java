package io.millrace.speculative;

import io.millrace.core.RunRecord;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The speeds of a job's attempts, running and finished, by phase and by the kind of work. */
final class Peers {
    /** Up to this size, a group's norm leaves out the task that is judged. In a larger one it hardly counts. */
    private static final int SMALL_GROUP = 16;

    private final Map<String, Map<Phase, Group>> groups = new HashMap<>();

    private static final class Group {
        final List<Norm.Sample> samples = new ArrayList<>();

        @Nullable
        Norm ofAll;
    }

    Peers(Observations job) {
        job.succeeded().forEach(this::addPast);
        for (Observations.Task task : job.running()) {
            for (Runner runner : task.attempts()) {
                addPast(runner);
                add(runner, runner.pace().phase(), runner.pace().speed(job.nowMillis()), false);
            }
        }
    }

    /** What this attempt's peers do in a phase. */
    Norm of(Runner runner, Phase phase) {
        Group group = groups.getOrDefault(name(runner, phase), Map.of()).get(phase);
        if (group == null) {
            return Norm.NONE;
        }
        if (group.samples.size() <= SMALL_GROUP) {
            return Norm.of(group.samples.stream()
                    .filter(sample -> sample.task() != key(runner))
                    .toList());
        }
        if (group.ofAll == null) {
            group.ofAll = Norm.of(group.samples);
        }
        return group.ofAll;
    }

    private void addPast(Runner runner) {
        for (Runner.Past past : runner.past()) {
            add(runner, past.phase(), past.speed(), true);
        }
    }

    private void add(Runner runner, Phase phase, Speed speed, boolean whole) {
        groups.computeIfAbsent(name(runner, phase), name -> new EnumMap<>(Phase.class))
                .computeIfAbsent(phase, same -> new Group())
                .samples
                .add(new Norm.Sample(key(runner), speed, whole));
    }

    /** A task names its peers only once it runs. */
    private static String name(Runner runner, Phase phase) {
        return phase == Phase.START ? "" : runner.peers();
    }

    /** Maps and reducers share the phase in which they start. */
    private static int key(Runner runner) {
        return runner.type() == RunRecord.Phase.MAP ? runner.task() : ~runner.task();
    }
}
