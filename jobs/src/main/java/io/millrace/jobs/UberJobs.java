package io.millrace.jobs;

import io.millrace.core.ByteSize;
import io.millrace.jobs.internal.StageSplit;
import io.millrace.jobs.lower.Stage;
import io.millrace.jobs.stage.Shuffle;
import io.millrace.tuning.Choices;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskType;

/** Lets a small job run within its application master, which spares it the start of a JVM for each task. */
final class UberJobs {
    private static final int DEFAULT_MOST_MAPS = 9;
    private static final long DEFAULT_BLOCK_BYTES = 128 * ByteSize.MIB;

    /** Queues keep only a small share for application masters. */
    private static final int LARGEST_MASTER_MEGABYTES = 4096;

    private UberJobs() {}

    static void choose(Choices choices, Stage stage) {
        // Hadoop also demands few tasks and little input, but knows nothing of a join's output.
        boolean isSmall = stage.output().bytes() < 256 * ByteSize.MIB;
        choices.choose(MRJobConfig.JOB_UBERTASK_ENABLE, isSmall, "a small job runs within its application master");

        JobConf conf = choices.conf();
        int megabytes = taskMegabytes(conf, stage);
        if (hasFewTasks(conf, stage)
                && hasLittleInput(conf, stage)
                && megabytes > masterMegabytes(conf)
                && megabytes <= LARGEST_MASTER_MEGABYTES
                && choices.isOpen(MRJobConfig.MR_AM_VMEM_MB)
                && choices.isOpen(MRJobConfig.MR_AM_COMMAND_OPTS)) {
            choices.choose(MRJobConfig.MR_AM_VMEM_MB, megabytes, "as large as the tasks that it runs itself");
            int heap = phases(stage).stream()
                    .mapToInt(phase -> JobConf.parseMaximumHeapSizeMB(conf.getTaskJavaOpts(phase)))
                    .max()
                    .orElseThrow();
            String options = Objects.requireNonNullElse(conf.getRaw(MRJobConfig.MR_AM_COMMAND_OPTS), "");
            // Of two heap sizes the last counts.
            choices.choose(MRJobConfig.MR_AM_COMMAND_OPTS, options + " -Xmx" + heap + "m", "a task's heap");
        }
    }

    /** False only if Hadoop is sure to start containers for the tasks. */
    static boolean isPossible(JobConf conf, Stage stage) {
        return hasFewTasks(conf, stage) && taskMegabytes(conf, stage) <= masterMegabytes(conf);
    }

    private static boolean hasFewTasks(JobConf conf, Stage stage) {
        Shuffle shuffle = stage.plan().shuffle();
        return conf.getBoolean(MRJobConfig.JOB_UBERTASK_ENABLE, false)
                && stage.splits().size() <= conf.getInt(MRJobConfig.JOB_UBERTASK_MAXMAPS, DEFAULT_MOST_MAPS)
                && (shuffle == null || shuffle.reducers() <= 1);
    }

    private static boolean hasLittleInput(JobConf conf, Stage stage) {
        long blockBytes = conf.getLongBytes("dfs.blocksize", DEFAULT_BLOCK_BYTES);
        return stage.splits().stream().mapToLong(StageSplit::getLength).sum()
                <= conf.getLong(MRJobConfig.JOB_UBERTASK_MAXBYTES, blockBytes);
    }

    private static int taskMegabytes(JobConf conf, Stage stage) {
        return phases(stage).stream().mapToInt(conf::getMemoryRequired).max().orElseThrow();
    }

    private static int masterMegabytes(JobConf conf) {
        return conf.getInt(MRJobConfig.MR_AM_VMEM_MB, MRJobConfig.DEFAULT_MR_AM_VMEM_MB);
    }

    private static List<TaskType> phases(Stage stage) {
        return stage.plan().shuffle() == null ? List.of(TaskType.MAP) : List.of(TaskType.MAP, TaskType.REDUCE);
    }
}
