package io.millrace.jobs;

import io.millrace.core.ByteSize;
import io.millrace.jobs.lower.Placement;
import io.millrace.jobs.lower.Stage;
import io.millrace.tuning.Choices;
import io.millrace.tuning.Profile;
import io.millrace.tuning.ProfileKey;
import java.util.Objects;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/**
 * Lets a job run within its application master, which spares it the start and the warming of a JVM for each task. A master
 * that runs a whole stage gets the memory and the cores that the tasks' containers would have had.
 */
final class UberJobs {
    /** YARN's own defaults for its largest container. A larger one would be long in coming on a busy cluster. */
    private static final int MOST_MEGABYTES = 8192;

    private static final int MOST_CORES = 4;
    private static final int DEFAULT_MOST_MAPS = 9;

    private UberJobs() {}

    /** How many tasks a master can run at once. None if the job, its profile or the site has fixed the master's size. */
    static int slots(JobConf conf, Profile profile) {
        Choices choices = new Choices(conf);
        boolean isEnabled = (profile.isAuto(ProfileKey.UBER) && choices.isOpen(MRJobConfig.JOB_UBERTASK_ENABLE))
                || conf.getBoolean(MRJobConfig.JOB_UBERTASK_ENABLE, false);
        if (!isEnabled
                || !profile.extendsAuto()
                || !Stream.of(MRJobConfig.MR_AM_VMEM_MB, MRJobConfig.MR_AM_CPU_VCORES, MRJobConfig.MR_AM_COMMAND_OPTS)
                        .allMatch(choices::isOpen)) {
            return 0;
        }
        int megabytes = conf.getInt(YarnConfiguration.RM_SCHEDULER_MAXIMUM_ALLOCATION_MB, MOST_MEGABYTES);
        int cores = conf.getInt(YarnConfiguration.RM_SCHEDULER_MAXIMUM_ALLOCATION_VCORES, MOST_CORES);
        return Math.min(
                Math.min(megabytes, MOST_MEGABYTES) / taskMegabytes(conf),
                Math.min(cores, MOST_CORES) / taskCores(conf));
    }

    /** For a stage that its master runs whole. */
    static void enlargeMaster(Choices choices, Stage stage) {
        JobConf conf = choices.conf();
        int threads = stage.threads();
        choices.choose(MRJobConfig.JOB_UBERTASK_ENABLE, true, "one JVM starts sooner than one for each task");
        choices.choose(MRJobConfig.JOB_UBERTASK_MAXBYTES, stage.storedBytes(), "all that the stage reads");
        String reason = "that of " + threads + (threads == 1 ? " task" : " tasks");
        if (threads * taskMegabytes(conf) > masterMegabytes(conf)) {
            choices.choose(MRJobConfig.MR_AM_VMEM_MB, threads * taskMegabytes(conf), reason);
        }
        if (threads * taskCores(conf) > conf.getInt(MRJobConfig.MR_AM_CPU_VCORES, 1)) {
            choices.choose(MRJobConfig.MR_AM_CPU_VCORES, threads * taskCores(conf), reason);
        }
        int heap = threads * largest(phase -> JobConf.parseMaximumHeapSizeMB(conf.getTaskJavaOpts(phase)));
        String options = Objects.requireNonNullElse(conf.getRaw(MRJobConfig.MR_AM_COMMAND_OPTS), "");
        int usualHeap = JobConf.parseMaximumHeapSizeMB(options);
        if (heap > usualHeap) {
            // Of two heap sizes the last counts.
            choices.choose(MRJobConfig.MR_AM_COMMAND_OPTS, options + " -Xmx" + heap + "m", reason);
        }
    }

    /** For any other stage, whose tasks Hadoop may still run in turn within the master. */
    static void leaveToHadoop(Choices choices, Stage stage) {
        // Hadoop also demands few tasks and little input, but knows nothing of a join's output.
        boolean isSmall =
                stage.output().bytes() < 256 * ByteSize.MIB && stage.placement().host() != Placement.Host.CONTAINERS;
        choices.choose(MRJobConfig.JOB_UBERTASK_ENABLE, isSmall, "a small job runs within its application master");
    }

    /** False only if Hadoop is sure to start containers for the tasks. */
    static boolean isPossible(JobConf conf, Stage stage) {
        return conf.getBoolean(MRJobConfig.JOB_UBERTASK_ENABLE, false)
                && stage.splits().size() <= conf.getInt(MRJobConfig.JOB_UBERTASK_MAXMAPS, DEFAULT_MOST_MAPS)
                && stage.reducers() <= 1
                && conf.getMemoryRequired(TaskType.MAP) <= masterMegabytes(conf);
    }

    private static int taskMegabytes(JobConf conf) {
        return largest(conf::getMemoryRequired);
    }

    private static int taskCores(JobConf conf) {
        return Math.max(
                1, Math.max(conf.getInt(MRJobConfig.MAP_CPU_VCORES, 1), conf.getInt(MRJobConfig.REDUCE_CPU_VCORES, 1)));
    }

    private static int largest(ToIntFunction<TaskType> size) {
        return Math.max(size.applyAsInt(TaskType.MAP), size.applyAsInt(TaskType.REDUCE));
    }

    static int masterMegabytes(JobConf conf) {
        return conf.getInt(MRJobConfig.MR_AM_VMEM_MB, MRJobConfig.DEFAULT_MR_AM_VMEM_MB);
    }
}
