package io.millrace.core;

import java.time.Instant;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a run did: the content of {@code --report}, and an entry of the history. The names of its components, and of
 * their components, are the stored format: add to them, and never rename one.
 *
 * @param output the published folder, or null when the result went to the caller
 * @param error the message of the failure, or null
 * @param user null in a record that was written before users were kept
 * @param plan null unless a template or a query was planned
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know Javadoc's @hidden.
public record RunRecord(
        String id,
        String name,
        Status status,
        Instant started,
        long millis,
        Map<String, String> tags,
        @Nullable String output,
        long rowsWritten,
        long rowsRejected,
        List<String> partitionsWritten,
        List<Decision> decisions,
        List<Stage> stages,
        @Nullable String error,
        @Nullable String user,
        @Nullable PlanFacts plan) {

    /** The {@code format_version} of the JSON that is written. */
    public static final int FORMAT_VERSION = 1;

    public RunRecord {
        tags = Collections.unmodifiableMap(new TreeMap<>(tags));
        partitionsWritten = List.copyOf(partitionsWritten);
        decisions = List.copyOf(decisions);
        stages = List.copyOf(stages);
    }

    /**
     * The same run with other jobs.
     *
     * @hidden
     */
    public RunRecord withStages(List<Stage> newStages) {
        return new RunRecord(
                id,
                name,
                status,
                started,
                millis,
                tags,
                output,
                rowsWritten,
                rowsRejected,
                partitionsWritten,
                decisions,
                newStages,
                error,
                user,
                plan);
    }

    /**
     * The rows that a chain of plain MapReduce jobs wrote: the output records of the last.
     *
     * @hidden
     */
    public static long recordsWritten(List<Stage> stages) {
        Map<String, Long> counters =
                stages.isEmpty() ? Map.of() : stages.get(stages.size() - 1).counters();
        return counters.getOrDefault("REDUCE_OUTPUT_RECORDS", counters.getOrDefault("MAP_OUTPUT_RECORDS", 0L));
    }

    /**
     * A fresh id. Ids sort by the start of their runs.
     *
     * @hidden
     */
    public static String newId(Instant started) {
        return Long.toString(started.toEpochMilli(), 36) + "-"
                + HexFormat.of().toHexDigits(new SplittableRandom().nextLong());
    }

    /** How a run or an attempt ended. */
    public enum Status {
        SUCCEEDED,
        FAILED,
        KILLED
    }

    /**
     * One MapReduce job.
     *
     * @param attempts every try of every task, as far as they are known
     * @param setup null in a record that was written before it was kept
     */
    public record Stage(
            String name,
            String jobId,
            long millis,
            Map<String, Long> counters,
            List<Task> tasks,
            List<Attempt> attempts,
            @Nullable JobSetup setup) {
        /** In place of a job's id, for a stage that ran on the driver's own threads. */
        public static final String DRIVER = "driver";

        public Stage {
            counters = Collections.unmodifiableMap(new TreeMap<>(counters));
            tasks = List.copyOf(tasks);
            attempts = List.copyOf(attempts);
        }

        /** A job whose attempts and setup are not known. */
        public Stage(String name, String jobId, long millis, Map<String, Long> counters, List<Task> tasks) {
            this(name, jobId, millis, counters, tasks, List.of(), null);
        }

        /** Zero for a counter that the job does not have. */
        public long counter(String counterName) {
            return counters.getOrDefault(counterName, 0L);
        }

        /** Whether the job's tasks ran within its application master, which Hadoop calls an uber job. */
        public boolean ranInMaster() {
            return counter("TOTAL_LAUNCHED_UBERTASKS") > 0;
        }
    }

    /** The side of the shuffle that a task is on. */
    public enum Phase {
        MAP,
        REDUCE
    }

    /** A finished task. It counts table rows, not the blocks that Hadoop calls records. */
    public record Task(Phase type, int index, long rowsIn, long rowsOut, long millis) {}
}
