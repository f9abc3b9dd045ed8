package io.millrace.speculative;

import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.CounterGroup;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.TypeConverter;
import org.apache.hadoop.mapreduce.split.JobSplit;
import org.apache.hadoop.mapreduce.split.SplitMetaInfoReader;
import org.apache.hadoop.mapreduce.v2.api.records.TaskId;
import org.apache.hadoop.mapreduce.v2.api.records.TaskType;
import org.apache.hadoop.mapreduce.v2.app.job.Job;
import org.apache.hadoop.mapreduce.v2.app.job.event.TaskAttemptStatusUpdateEvent.TaskAttemptStatus;
import org.jspecify.annotations.Nullable;

/** Turns Hadoop's reports on attempts into readings. */
final class Readings {
    /** The share of a map's progress that reading has, if a merge follows. A reducer's phases have a third each. */
    private static final double MAP_SHARE = 0.667;

    private final Job job;
    private final long[] splitBytes;

    Readings(Job job, Configuration conf) throws IOException {
        this.job = job;
        Path folder = new Path(conf.get(MRJobConfig.MAPREDUCE_JOB_DIR));
        this.splitBytes = Arrays.stream(SplitMetaInfoReader.readSplitMetaInfo(
                        TypeConverter.fromYarn(job.getID()), folder.getFileSystem(conf), conf, folder))
                .mapToLong(JobSplit.TaskSplitMetaInfo::getInputDataLength)
                .toArray();
    }

    /** Null for a report from before the task's work, or after it. */
    @Nullable
    Reading of(TaskAttemptStatus status, long millis) {
        TaskId task = status.id.getTaskId();
        boolean isMap = task.getTaskType() == TaskType.MAP;
        Phase phase = phaseOf(status, isMap);
        if (phase == null) {
            return null;
        }
        double fraction = fraction(phase, status.progress);
        Map<String, Long> counts = counts(status.counters);
        ToLongFunction<TaskCounter> count = counter -> counts.getOrDefault(counter.name(), 0L);
        long records = count.applyAsLong(isMap ? TaskCounter.MAP_INPUT_RECORDS : TaskCounter.REDUCE_INPUT_RECORDS)
                + count.applyAsLong(isMap ? TaskCounter.MAP_OUTPUT_RECORDS : TaskCounter.REDUCE_OUTPUT_RECORDS);
        double bytes =
                (double) (isMap ? splitBytes[task.getId()] : count.applyAsLong(TaskCounter.REDUCE_SHUFFLE_BYTES));
        boolean fetching = phase == Phase.SHUFFLE;
        return new Reading(
                millis,
                phase,
                fraction,
                Math.max(1, fetching && fraction > 0 ? bytes / fraction : bytes),
                counts.getOrDefault(Speculation.WORK_COUNTER, records),
                count.applyAsLong(TaskCounter.SHUFFLED_MAPS),
                fetching && job.getCompletedMaps() < job.getTotalMaps(),
                peers(status.stateString));
    }

    private static @Nullable Phase phaseOf(TaskAttemptStatus status, boolean isMap) {
        if (status.phase == null) {
            return null;
        }
        return switch (status.phase) {
            case MAP -> Phase.MAP;
            case SHUFFLE -> Phase.SHUFFLE;
            case SORT -> isMap ? Phase.MERGE : Phase.SORT;
            case REDUCE -> Phase.REDUCE;
            case STARTING, CLEANUP -> null;
        };
    }

    private double fraction(Phase phase, double progress) {
        double fraction = switch (phase) {
            case MAP -> job.getTotalReduces() == 0 ? progress : progress / MAP_SHARE;
            case MERGE -> (progress - MAP_SHARE) / (1 - MAP_SHARE);
            case START, SHUFFLE -> 3 * progress;
            case SORT -> 3 * progress - 1;
            case REDUCE -> 3 * progress - 2;
        };
        // Hadoop's shares are floats, which leave a trace of progress at the start of a phase.
        return fraction > 1e-6 ? Math.min(1, fraction) : 0;
    }

    /** Looking a counter up by name would create it, and so count against the job's limit. */
    private static Map<String, Long> counts(@Nullable Counters counters) {
        Map<String, Long> counts = new HashMap<>();
        if (counters != null) {
            for (CounterGroup group : counters) {
                if (group.getName().equals(TaskCounter.class.getName())
                        || group.getName().equals(Speculation.COUNTER_GROUP)) {
                    for (Counter counter : group) {
                        counts.put(counter.getName(), counter.getValue());
                    }
                }
            }
        }
        return counts;
    }

    /** Hadoop appends the phase's own status to the task's, after an arrow. */
    private static String peers(@Nullable String status) {
        if (status == null || !status.startsWith(Speculation.PEERS_STATUS)) {
            return "";
        }
        int arrow = status.indexOf(" > ");
        return arrow < 0 ? status : status.substring(0, arrow);
    }
}
