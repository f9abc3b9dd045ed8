package io.millrace.tuning;

import io.millrace.core.ByteSize;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.tuning.run.LibJars;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** Refuses a sort buffer that does not fit its heap, and a heap that does not fit its container. */
final class MemoryChecks {

    /** A task's JVM holds about this much before the job's code allocates anything. */
    private static final long TASK_BYTES = 16 * ByteSize.MIB;

    private MemoryChecks() {}

    /** Checks what the profile settles by itself, wherever it will run. */
    static void checkAlone(Profile profile) {
        Choices choices = new Choices(new Configuration(false));
        ExplicitValues.give(profile, choices);
        JobConf conf = choices.conf();
        checkContainers(choices, List.of(TaskKeys.values()));
        checkBufferRange(conf);
        if (!choices.isOpen(MRJobConfig.IO_SORT_MB) && !choices.isOpen(TaskKeys.MAP.heapKeyIn(conf))) {
            checkBufferInContainer(conf);
        }
    }

    /** Checks a job as it will be submitted. */
    static void check(Choices choices, boolean sorts) {
        JobConf conf = choices.conf();
        boolean local = LibJars.isLocal(conf);
        if (!local) {
            checkContainers(choices, sorts ? List.of(TaskKeys.values()) : List.of(TaskKeys.MAP));
        }
        if (sorts) {
            checkBufferRange(conf);
            if (local) {
                checkBuffer(conf, Runtime.getRuntime().maxMemory(), "this JVM's -Xmx");
            } else {
                checkBufferInContainer(conf);
            }
        }
    }

    private static void checkContainers(Choices choices, List<TaskKeys> tasks) {
        JobConf conf = choices.conf();
        for (TaskKeys task : tasks) {
            long container = conf.getMemoryRequired(task.type) * ByteSize.MIB;
            long heap = task.heapBytes(conf);
            if (heap >= container) {
                String heapKey = task.heapKeyIn(conf);
                String mistake = "A " + task.name().toLowerCase(Locale.ROOT) + " heap of " + megabytes(heap) + " ("
                        + source(conf, heapKey) + ") does not fit a container of " + megabytes(container) + " ("
                        + source(conf, task.containerKey) + "), and YARN kills a task that outgrows its container."
                        + " Keep the heap to about 80% of it.";
                // Such a job runs as long as its heap stays small, so only a profile is refused for it.
                if (Origin.of(conf, heapKey) == Origin.PROFILE
                        || Origin.of(conf, task.containerKey) == Origin.PROFILE) {
                    throw new MillraceException(ErrorCode.INVALID_PROFILE, mistake);
                }
                choices.warn(mistake);
            }
        }
    }

    private static void checkBufferRange(JobConf conf) {
        long megabytes = bufferBytes(conf) / ByteSize.MIB;
        if (megabytes < 1 || megabytes > SortBuffer.MOST_MEGABYTES) {
            throw new MillraceException(
                    ErrorCode.INVALID_PROFILE,
                    describeBuffer(conf) + " is outside Hadoop's range. Give from 1 MB to " + SortBuffer.MOST_MEGABYTES
                            + " MB.");
        }
    }

    private static void checkBufferInContainer(JobConf conf) {
        checkBuffer(conf, TaskKeys.MAP.heapBytes(conf), source(conf, TaskKeys.MAP.heapKeyIn(conf)));
    }

    private static void checkBuffer(JobConf conf, long heapBytes, String heapSource) {
        if (bufferBytes(conf) + TASK_BYTES > heapBytes) {
            throw new MillraceException(
                    ErrorCode.INVALID_PROFILE,
                    describeBuffer(conf) + " does not fit a map heap of " + megabytes(heapBytes) + " (" + heapSource
                            + "). Keep the buffer to half the heap.");
        }
    }

    static long bufferBytes(JobConf conf) {
        try {
            return conf.getInt(MRJobConfig.IO_SORT_MB, MRJobConfig.DEFAULT_IO_SORT_MB) * ByteSize.MIB;
        } catch (NumberFormatException e) {
            throw new MillraceException(
                    ErrorCode.INVALID_PROFILE,
                    "The sort buffer is \"" + conf.get(MRJobConfig.IO_SORT_MB) + "\" ("
                            + source(conf, MRJobConfig.IO_SORT_MB) + "). Give megabytes, without a unit.",
                    e);
        }
    }

    private static String describeBuffer(JobConf conf) {
        return "A sort buffer of " + megabytes(bufferBytes(conf)) + " (" + source(conf, MRJobConfig.IO_SORT_MB) + ")";
    }

    private static String source(JobConf conf, String key) {
        return key + ", " + Origin.describe(conf, key);
    }

    private static String megabytes(long bytes) {
        return bytes / ByteSize.MIB + " MB";
    }
}
