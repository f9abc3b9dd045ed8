package io.millrace.core;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * An attempt that was started beside another of its task, and what came of it.
 *
 * @param attempt the copy's number within its task
 * @param savedMillis an estimate of how much sooner the task ended; 0 unless a copy of ours won
 * @param wastedMillis the container time of a copy that did not win
 */
public record SpeculativeCopy(
        RunRecord.Phase type, int task, int attempt, String why, Winner winner, long savedMillis, long wastedMillis) {
    private static final String NO_NOTE = "another speculator than Millrace's chose it";

    /** Which attempt finished the task. */
    public enum Winner {
        COPY,
        /** The original, or a later attempt. */
        OTHER,
        NONE
    }

    private record TaskKey(RunRecord.Phase type, int index) {}

    /** The copies among a job's attempts, in the order of their tasks. */
    public static List<SpeculativeCopy> among(List<Attempt> attempts) {
        Map<TaskKey, List<Attempt>> byTask =
                new TreeMap<>(Comparator.comparing(TaskKey::type).thenComparingInt(TaskKey::index));
        for (Attempt attempt : attempts) {
            byTask.computeIfAbsent(new TaskKey(attempt.type(), attempt.task()), key -> new ArrayList<>())
                    .add(attempt);
        }
        return byTask.values().stream().flatMap(tries -> ofTask(tries).stream()).toList();
    }

    private static List<SpeculativeCopy> ofTask(List<Attempt> attempts) {
        // Hadoop keeps no diagnostics of an attempt that succeeded, so a winning copy's note is on its rival.
        Map<Integer, CopyNote> notes = new HashMap<>();
        for (Attempt attempt : attempts) {
            CopyNote.in(Objects.requireNonNullElse(attempt.note(), ""))
                    .forEach(note -> notes.put(note.attempt(), note));
        }
        boolean finished = attempts.stream().anyMatch(attempt -> attempt.status() == RunRecord.Status.SUCCEEDED);
        return attempts.stream()
                .filter(attempt -> attempt.copy() || notes.containsKey(attempt.number()))
                .sorted(Comparator.comparingInt(Attempt::number))
                .map(copy -> of(copy, notes.get(copy.number()), finished))
                .toList();
    }

    private static SpeculativeCopy of(Attempt copy, @Nullable CopyNote note, boolean taskFinished) {
        String why = note == null ? NO_NOTE : note.why();
        if (copy.status() != RunRecord.Status.SUCCEEDED) {
            Winner winner = taskFinished ? Winner.OTHER : Winner.NONE;
            long wasted = copy.startMillis() > 0 ? copy.millis() : 0;
            return new SpeculativeCopy(copy.type(), copy.task(), copy.number(), why, winner, 0, wasted);
        }
        // After a timeout, a retry would have had all of the copy's work before it.
        long saved = note == null ? 0 : note.endMillis() - (note.stalled() ? copy.startMillis() : copy.endMillis());
        return new SpeculativeCopy(copy.type(), copy.task(), copy.number(), why, Winner.COPY, Math.max(0, saved), 0);
    }
}
