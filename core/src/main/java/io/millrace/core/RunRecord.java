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
 * What a run did: the content of {@code --report}.
 *
 * @param output the published folder, or null when the result went to the caller
 * @param error the message of the failure, or null
 */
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
        @Nullable String error) {
    public static final int FORMAT_VERSION = 1;

    public RunRecord {
        tags = Collections.unmodifiableMap(new TreeMap<>(tags));
        partitionsWritten = List.copyOf(partitionsWritten);
        decisions = List.copyOf(decisions);
        stages = List.copyOf(stages);
    }

    /** A fresh id. Ids sort by the start of their runs. */
    public static String newId(Instant started) {
        return Long.toString(started.toEpochMilli(), 36) + "-"
                + HexFormat.of().toHexDigits(new SplittableRandom().nextLong());
    }

    /** How a run ended. */
    public enum Status {
        SUCCEEDED,
        FAILED,
        KILLED
    }

    /** One MapReduce job. */
    public record Stage(String name, String jobId, long millis, Map<String, Long> counters, List<Task> tasks) {
        public Stage {
            counters = Collections.unmodifiableMap(new TreeMap<>(counters));
            tasks = List.copyOf(tasks);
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
