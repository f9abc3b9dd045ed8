package io.millrace.history.advice;

import io.millrace.core.Attempt;
import io.millrace.core.RunRecord;
import io.millrace.history.Shown;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/** The maps or the reducers that finished in one job. */
record Side(RunRecord.Phase phase, List<Work> tasks) {
    /** A task's time without a reducer's wait for the maps. */
    record Work(Attempt attempt, long rows, long startMillis) {
        long millis() {
            return Math.max(0, attempt.endMillis() - startMillis);
        }

        String name() {
            return Shown.of(attempt.type()) + " " + attempt.task();
        }
    }

    static Side of(RunRecord.Stage stage, RunRecord.Phase phase, long notBeforeMillis) {
        Map<Integer, Long> rows = new HashMap<>();
        stage.tasks().stream()
                .filter(task -> task.type() == phase)
                .forEach(task -> rows.put(task.index(), task.rowsIn()));
        // A map whose output was lost succeeds twice.
        Map<Integer, Work> byTask = new TreeMap<>();
        for (Attempt attempt : stage.attempts()) {
            if (attempt.type() == phase && attempt.status() == RunRecord.Status.SUCCEEDED) {
                long start = Math.min(attempt.endMillis(), Math.max(attempt.startMillis(), notBeforeMillis));
                byTask.put(
                        attempt.task(),
                        new Work(
                                attempt,
                                rows.getOrDefault(
                                        attempt.task(), attempt.asTask().rowsIn()),
                                start));
            }
        }
        return new Side(phase, List.copyOf(byTask.values()));
    }

    boolean isMaps() {
        return phase == RunRecord.Phase.MAP;
    }

    String noun() {
        return isMaps() ? "map" : "reducer";
    }

    int count() {
        return tasks.size();
    }

    String counted() {
        return Shown.count(count(), noun());
    }

    LongSummaryStatistics millis() {
        return tasks.stream().mapToLong(Work::millis).summaryStatistics();
    }

    long sum(String counter) {
        return tasks.stream().mapToLong(task -> task.attempt().counter(counter)).sum();
    }

    long max(ToLongFunction<Attempt> figure) {
        return tasks.stream().map(Work::attempt).mapToLong(figure).max().orElse(0);
    }

    long median(ToLongFunction<Work> figure) {
        return tasks.stream()
                .mapToLong(figure)
                .sorted()
                .skip(count() / 2)
                .findFirst()
                .orElse(0);
    }

    Optional<Work> slowest() {
        return tasks.stream().max(Comparator.comparingLong(Work::millis));
    }

    Side where(Predicate<Work> condition) {
        return new Side(phase, tasks.stream().filter(condition).toList());
    }

    long endMillis() {
        return max(Attempt::endMillis);
    }

    long spanMillis() {
        return endMillis() - tasks.stream().mapToLong(Work::startMillis).min().orElse(0);
    }

    /** How many ran at once, on average. */
    double parallelism() {
        return Math.max(1, (double) millis().getSum() / Math.max(1, spanMillis()));
    }

    /** What time spent in the tasks added to the job's. */
    long onTheClock(double taskMillis) {
        return Math.round(taskMillis / parallelism());
    }
}
