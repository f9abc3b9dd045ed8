package io.millrace.history;

import io.millrace.core.ByteSize;
import io.millrace.core.JobSetup;
import io.millrace.core.RunRecord;
import io.millrace.core.SpeculativeCopy;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The headline figures of a run and of a stage, by label, for the terminal and the page alike. */
public final class RunFacts {
    private RunFacts() {}

    public static Map<String, String> of(RunRecord run) {
        Map<String, String> facts = new LinkedHashMap<>();
        facts.put("Run", run.id());
        facts.put("Status", Shown.of(run.status()));
        facts.put("Started", Shown.time(run.started()));
        facts.put("Took", Shown.duration(run.millis()));
        facts.put("User", Objects.requireNonNullElse(run.user(), ""));
        facts.put("Rows written", Shown.count(run.rowsWritten()));
        facts.put("Rows rejected", run.rowsRejected() == 0 ? "" : Shown.count(run.rowsRejected()));
        facts.put("Tags", RunSummary.of(run).tags());
        facts.put("Output", Objects.requireNonNullElse(run.output(), ""));
        facts.put("Error", Objects.requireNonNullElse(run.error(), ""));
        facts.values().removeIf(String::isEmpty);
        return facts;
    }

    public static Map<String, String> of(RunRecord.Stage stage) {
        Map<String, String> facts = new LinkedHashMap<>();
        facts.put("Job", stage.jobId());
        facts.put("Took", Shown.duration(stage.millis()));
        JobSetup setup = stage.setup();
        if (setup != null && setup.launchedMillis() > 0) {
            facts.put("Queued", Shown.duration(setup.launchedMillis() - setup.submittedMillis()));
        }
        long maps = stage.tasks().stream()
                .filter(task -> task.type() == RunRecord.Phase.MAP)
                .count();
        facts.put(
                "Finished",
                Shown.count(maps, "map") + ", " + Shown.count(stage.tasks().size() - maps, "reducer"));
        putCount(
                facts,
                "Failed attempts",
                stage.attempts().stream()
                        .filter(attempt -> attempt.status() == RunRecord.Status.FAILED)
                        .count());
        List<SpeculativeCopy> copies = SpeculativeCopy.among(stage.attempts());
        if (!copies.isEmpty()) {
            long won = copies.stream()
                    .filter(copy -> copy.winner() == SpeculativeCopy.Winner.COPY)
                    .count();
            facts.put("Copies", Shown.count(copies.size()) + ", " + Shown.count(won) + " won");
        }
        if (setup != null && setup.input() != null) {
            JobSetup.InputFiles input = setup.input();
            facts.put(
                    "Input",
                    (input.complete() ? "" : "over ") + ByteSize.format(input.bytes()) + " in "
                            + Shown.count(input.files(), "file"));
        }
        if (stage.counter("REDUCE_SHUFFLE_BYTES") > 0) {
            facts.put("Shuffled", ByteSize.format(stage.counter("REDUCE_SHUFFLE_BYTES")));
        }
        return facts;
    }

    /** What came of a copy: {@code won, and saved about 2 min}. */
    public static String outcome(SpeculativeCopy copy) {
        if (copy.winner() != SpeculativeCopy.Winner.COPY) {
            return "lost after " + Shown.duration(copy.wastedMillis());
        }
        return copy.savedMillis() == 0 ? "won" : "won, and saved about " + Shown.duration(copy.savedMillis());
    }

    private static void putCount(Map<String, String> facts, String label, long count) {
        if (count > 0) {
            facts.put(label, Shown.count(count));
        }
    }
}
