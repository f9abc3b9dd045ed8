package io.millrace.tuning;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.core.ByteSize;
import io.millrace.core.RunRecord;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.CRC32C;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** Where {@code auto} looks up how a job did before. */
@FunctionalInterface
public interface EarlierRuns {
    EarlierRuns NONE = signature -> Optional.empty();

    /** Below this, a job's counters say more of its fixed costs than of its data. */
    long LEAST_INPUT_BYTES = ByteSize.MIB;

    /** The setting of the decision that names the earlier run. */
    String DECISION = "history";

    /** How the reason for a learned container starts. */
    String CONTAINER_REASON = "learned from the memory that ";

    /**
     * One job of a run that succeeded.
     *
     * @param containerWasRefused whether the job has ever ended without a task after it was given a learned container
     */
    record Earlier(String runId, RunRecord.Stage stage, boolean containerWasRefused) {}

    /** The last job that had this {@link #signature}. It answers quickly, and never throws. */
    Optional<Earlier> find(String signature);

    /**
     * What stays the same when a job runs again: its classes, and its name without dates and serial numbers. Empty for a
     * streaming job without a name, since all those look alike.
     */
    static Optional<String> signature(String jobName, Map<String, String> settings) {
        if (jobName.startsWith("streamjob")) {
            return Optional.empty();
        }
        StringBuilder identity = new StringBuilder(jobName.replaceAll("\\d+", "0"));
        for (String key : List.of(
                MRJobConfig.MAP_CLASS_ATTR,
                MRJobConfig.REDUCE_CLASS_ATTR,
                "mapred.mapper.class",
                "mapred.reducer.class",
                MRJobConfig.MAP_OUTPUT_KEY_CLASS,
                MRJobConfig.MAP_OUTPUT_VALUE_CLASS)) {
            identity.append('\n').append(settings.getOrDefault(key, ""));
        }
        return Optional.of(digest(identity.toString()));
    }

    /** A file name for the text. Histories hold these, so it must never change. */
    static String digest(String text) {
        CRC32C checksum = new CRC32C();
        checksum.update(text.getBytes(UTF_8));
        return Long.toHexString(checksum.getValue() << Integer.SIZE | Integer.toUnsignedLong(text.hashCode()));
    }
}
