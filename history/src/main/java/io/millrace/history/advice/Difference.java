package io.millrace.history.advice;

import io.millrace.core.ByteSize;
import io.millrace.core.Decision;
import io.millrace.core.RunRecord;
import io.millrace.history.Shown;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/**
 * Something that differs between a good run and a later one.
 *
 * @param stage counted from 1, or 0 for the whole run
 */
public record Difference(int stage, String subject, String before, String now) {
    private static final double LEAST_CHANGE = 0.1;
    private static final long LEAST_CHANGE_MILLIS = 500;
    private static final String ABSENT = "(not set)";
    /** It differs in every run. */
    private static final String OUTPUT_KEY = "mapreduce.output.fileoutputformat.outputdir";

    private record Figure(String name, ToLongFunction<Examined> value, LongFunction<String> shown, long leastChange) {
        static Figure time(String name, ToLongFunction<Examined> value) {
            return new Figure(name, value, Shown::duration, LEAST_CHANGE_MILLIS);
        }

        static Figure count(String name, ToLongFunction<Examined> value) {
            return new Figure(name, value, Shown::count, 1);
        }
    }

    private static final List<Figure> FIGURES = List.of(
            Figure.time("Took", job -> job.stage.millis()),
            Figure.time("Queued", job -> Math.max(0, job.setup.launchedMillis() - job.setup.submittedMillis())),
            new Figure("Input", job -> job.input().bytes(), ByteSize::format, 1),
            Figure.count("Input files", job -> job.input().files()),
            Figure.count(
                    "Input rows",
                    job -> job.maps.tasks().stream().mapToLong(Side.Work::rows).sum()),
            Figure.count("Maps", job -> job.maps.count()),
            Figure.count("Reducers", job -> job.reducers.count()),
            Figure.time("Slowest map", job -> Math.max(0, job.maps.millis().getMax())),
            Figure.time(
                    "Slowest reducer", job -> Math.max(0, job.reducers.millis().getMax())),
            Figure.count(
                    "Rows of the largest reducer",
                    job -> job.reducers.tasks().stream()
                            .mapToLong(Side.Work::rows)
                            .max()
                            .orElse(0)),
            new Figure("Shuffled", job -> job.stage.counter("REDUCE_SHUFFLE_BYTES"), ByteSize::format, 1),
            Figure.count("Spilled records", job -> job.stage.counter("SPILLED_RECORDS")),
            Figure.time("Garbage collection", job -> job.stage.counter("GC_TIME_MILLIS")),
            Figure.count(
                    "Attempts that failed or were killed",
                    job -> job.stage.attempts().stream()
                            .filter(attempt -> attempt.status() != RunRecord.Status.SUCCEEDED)
                            .count()));

    /** The figures that moved by a tenth, and all settings that changed. Stages are paired by their order. */
    public static List<Difference> between(RunRecord good, RunRecord run) {
        List<Difference> all = new ArrayList<>();
        all.add(new Difference(0, "Status", Shown.of(good.status()), Shown.of(run.status())));
        all.add(new Difference(
                0,
                "Stages",
                Shown.count(good.stages().size()),
                Shown.count(run.stages().size())));
        addChanged(all, 0, planDecisions(good), planDecisions(run));
        for (int stage = 1; stage <= Math.min(good.stages().size(), run.stages().size()); stage++) {
            Examined before = new Examined(good, stage);
            Examined now = new Examined(run, stage);
            for (Figure figure : FIGURES) {
                long was = figure.value().applyAsLong(before);
                long is = figure.value().applyAsLong(now);
                if (Math.abs(is - was) >= Math.max(figure.leastChange(), Math.round(LEAST_CHANGE * was))) {
                    all.add(new Difference(
                            stage,
                            figure.name(),
                            figure.shown().apply(was),
                            figure.shown().apply(is)));
                }
            }
            addChanged(all, stage, before.setup.settings(), now.setup.settings());
        }
        return all.stream()
                .filter(each -> !each.before.equals(each.now) && !each.subject.equals(OUTPUT_KEY))
                .toList();
    }

    /** Those about Hadoop's keys show in the stages' settings. */
    private static Map<String, String> planDecisions(RunRecord run) {
        return run.decisions().stream()
                .filter(decision ->
                        !decision.setting().matches("(stage-\\d+\\.)?(mapreduce|mapred|yarn|io|millrace|history)\\b.*"))
                .collect(
                        Collectors.toMap(Decision::setting, Decision::value, (first, second) -> first + "; " + second));
    }

    private static void addChanged(
            List<Difference> all, int stage, Map<String, String> before, Map<String, String> now) {
        Set<String> keys = new TreeSet<>(before.keySet());
        keys.addAll(now.keySet());
        keys.forEach(key ->
                all.add(new Difference(stage, key, before.getOrDefault(key, ABSENT), now.getOrDefault(key, ABSENT))));
    }
}
