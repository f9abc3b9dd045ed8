package io.millrace.core;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One try of a task. Times are milliseconds since 1970.
 *
 * @param number Hadoop's number for it within its task
 * @param copy whether it was started beside another attempt of its task, by speculation
 * @param host empty under the local runner
 * @param fetchedMillis when a reducer had fetched its input, or 0
 * @param mergedMillis when a reducer had merged its input, or 0
 * @param counters those that are not zero
 * @param note why it failed or was killed
 */
public record Attempt(
        RunRecord.Phase type,
        int task,
        int number,
        RunRecord.Status status,
        boolean copy,
        String host,
        long startMillis,
        long fetchedMillis,
        long mergedMillis,
        long endMillis,
        Map<String, Long> counters,
        @Nullable String note) {
    public Attempt {
        Map<String, Long> counted = new TreeMap<>(counters);
        counted.values().removeIf(value -> value == 0);
        counters = Collections.unmodifiableMap(counted);
    }

    /** How long it ran; 0 if its end is not known. */
    public long millis() {
        return Math.max(0, endMillis - startMillis);
    }

    /** Zero for a counter that the attempt does not have. */
    public long counter(String name) {
        return counters.getOrDefault(name, 0L);
    }

    /** The records that it wrote to disk beyond the one time that a shuffle needs. */
    public long recordsSpilledAgain() {
        long once = type == RunRecord.Phase.REDUCE
                ? counter("REDUCE_INPUT_RECORDS")
                : counter("MAP_OUTPUT_RECORDS") - counter("COMBINE_INPUT_RECORDS") + counter("COMBINE_OUTPUT_RECORDS");
        return Math.max(0, counter("SPILLED_RECORDS") - once);
    }

    /** The task that this attempt finished, with Hadoop's records for rows. */
    public RunRecord.Task asTask() {
        return new RunRecord.Task(
                type, task, counter(type + "_INPUT_RECORDS"), counter(type + "_OUTPUT_RECORDS"), millis());
    }
}
