package io.millrace.jobs.lower;

import io.millrace.core.JobSetup;
import io.millrace.core.Metric;
import io.millrace.jobs.stage.CopyCheckShuffle;
import io.millrace.jobs.stage.Step;
import io.millrace.tuning.EarlierRuns;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds the run in which the same maps last fed a shuffle. Threads may share it. */
public final class Precedents {
    private static final Pattern DATE = Pattern.compile("\\b(19|20)\\d\\d-?[01]\\d-?[0-3]\\d\\b");

    private final EarlierRuns runs;
    private final long mostContainerMegabytes;
    private final Map<String, Optional<EarlierRuns.Earlier>> found = new ConcurrentHashMap<>();

    /** {@code mostContainerMegabytes} is 0 where reducers must keep the containers that they have. */
    public Precedents(EarlierRuns runs, long mostContainerMegabytes) {
        this.runs = runs;
        this.mostContainerMegabytes = mostContainerMegabytes;
    }

    public static Precedents none() {
        return new Precedents(EarlierRuns.NONE, 0);
    }

    /** What a stage's record must hold for a later run to find it and scale it. Empty if it has nothing to teach. */
    static Map<String, String> marks(Flow flow) {
        // A copy check has its join's maps, and sends only the hot rows.
        return flow.shuffle() == null
                        || flow.shuffle() instanceof CopyCheckShuffle
                        || flow.storedBytes() < EarlierRuns.LEAST_INPUT_BYTES
                ? Map.of()
                : Map.of(
                        JobSetup.STAGE_SIGNATURE, signature(List.of(flow)),
                        JobSetup.STAGE_INPUT_BYTES, Long.toString(flow.storedBytes()));
    }

    /** Stands for everything that made the rows at the flow's end. */
    static String lineage(Flow flow) {
        return EarlierRuns.digest(signature(List.of(flow)) + flow.name() + identity(flow.reduceSteps()));
    }

    Optional<Precedent> of(List<Flow> sides) {
        long storedBytes = sides.stream().mapToLong(Flow::storedBytes).sum();
        if (storedBytes < EarlierRuns.LEAST_INPUT_BYTES
                || sides.stream().anyMatch(side -> side.readsEstimate() || isPruned(side))) {
            return Optional.empty();
        }
        return found.computeIfAbsent(signature(sides), runs::find)
                // A night without rows says nothing of the next.
                .filter(earlier -> earlier.stage().counter(Metric.SHUFFLED_ROWS.name()) > 0)
                .flatMap(earlier -> Optional.ofNullable(earlier.stage().setup())
                        .map(setup -> new Precedent(earlier, setup, storedBytes)));
    }

    long mostContainerMegabytes() {
        return mostContainerMegabytes;
    }

    /** What a runtime filter keeps depends on today's keys, and the plan has measured that. */
    private static boolean isPruned(Flow flow) {
        return flow.inputs().stream()
                .flatMap(input -> input.steps().stream())
                .anyMatch(step ->
                        step instanceof Step.Prune || (step instanceof Step.BroadcastJoin join && join.approximate()));
    }

    private static String signature(List<Flow> sides) {
        return EarlierRuns.digest(sides.stream()
                .flatMap(side -> side.inputs().stream())
                .map(input -> input.source().identity() + identity(input.steps()))
                .collect(Collectors.joining("\n")));
    }

    /** Spares a cold JVM the pattern, on a text that may name hundreds of columns. */
    private static boolean hasFourDigits(String text) {
        int digits = 0;
        for (int at = 0; at < text.length() && digits < 4; at++) {
            digits = Character.isDigit(text.charAt(at)) ? digits + 1 : 0;
        }
        return digits == 4;
    }

    /** A nightly job's dates change. Any other constant may keep very different rows. */
    private static String identity(List<Step> steps) {
        String text = steps.toString();
        return (hasFourDigits(text) ? DATE.matcher(text).replaceAll("date") : text)
                + steps.stream()
                        .map(step -> step instanceof Step.BroadcastJoin join ? join.lineage() : "")
                        .collect(Collectors.joining());
    }
}
