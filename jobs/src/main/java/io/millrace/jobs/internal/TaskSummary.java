package io.millrace.jobs.internal;

import io.millrace.core.Attempt;
import io.millrace.core.RunRecord;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * A finished task.
 *
 * @param blockBytes the heap that the blocks it wrote take when they are read back
 * @param rowsKept those that a map's first step passed on
 */
public record TaskSummary(RunRecord.Task task, long blockBytes, long rowsKept, Reading reading, long endMillis) {
    /** For a task that Hadoop knows nothing of. */
    public Attempt asAttempt(Map<String, Long> counters) {
        return new Attempt(
                task.type(),
                task.index(),
                0,
                RunRecord.Status.SUCCEEDED,
                false,
                "",
                endMillis - task.millis(),
                0,
                0,
                endMillis,
                counters,
                null);
    }

    /**
     * What a map's reader met besides rows.
     *
     * @param stretches of the files whose bounds it guessed
     */
    public record Reading(int input, long accepted, long rejected, List<Stretch> stretches) implements Serializable {
        public Reading {
            stretches = List.copyOf(stretches);
        }
    }

    /** The part of a file that one map took its records from. */
    public record Stretch(String file, long from, long to) implements Serializable {}
}
