package io.millrace.history;

import io.millrace.core.RunRecord;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A run as one flat row: a line of {@code history list}, and a row of the history's table.
 *
 * @param tags {@code key=value} pairs, separated by commas
 * @param jobIds separated by commas
 */
public record RunSummary(
        String id,
        String name,
        RunRecord.Status status,
        String user,
        Instant started,
        long millis,
        String tags,
        String jobIds,
        long stages,
        long tasks,
        long rowsWritten,
        long rowsRejected,
        long shuffledBytes,
        long spilledRecords,
        long gcMillis,
        @Nullable String output,
        @Nullable String error) {

    static RunSummary of(RunRecord run) {
        StringJoiner tags = new StringJoiner(",");
        run.tags().forEach((key, value) -> tags.add(value.isEmpty() ? key : key + "=" + value));
        StringJoiner jobIds = new StringJoiner(",");
        long tasks = 0;
        for (RunRecord.Stage stage : run.stages()) {
            jobIds.add(stage.jobId());
            tasks += stage.tasks().size();
        }
        return new RunSummary(
                run.id(),
                run.name(),
                run.status(),
                Objects.requireNonNullElse(run.user(), ""),
                run.started().truncatedTo(ChronoUnit.MILLIS),
                run.millis(),
                tags.toString(),
                jobIds.toString(),
                run.stages().size(),
                tasks,
                run.rowsWritten(),
                run.rowsRejected(),
                total(run, "REDUCE_SHUFFLE_BYTES"),
                total(run, "SPILLED_RECORDS"),
                total(run, "GC_TIME_MILLIS"),
                run.output(),
                run.error() == null ? null : run.error().lines().findFirst().orElse(""));
    }

    /** {@code tag} is {@code key=value}, or a key with any value. */
    public boolean hasTag(String tag) {
        String all = "," + tags + ",";
        return all.contains("," + tag + ",") || (!tag.contains("=") && all.contains("," + tag + "="));
    }

    /** The ids of its MapReduce jobs. */
    public List<String> jobs() {
        return jobIds.isEmpty() ? List.of() : List.of(jobIds.split(",", -1));
    }

    private static long total(RunRecord run, String counter) {
        long total = 0;
        for (RunRecord.Stage stage : run.stages()) {
            total += stage.counter(counter);
        }
        return total;
    }
}
