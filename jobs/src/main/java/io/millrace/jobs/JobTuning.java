package io.millrace.jobs;

import io.millrace.core.Decision;
import io.millrace.jobs.lower.Machines;
import io.millrace.jobs.lower.Stage;
import io.millrace.jobs.stage.Output;
import io.millrace.tuning.Choices;
import io.millrace.tuning.Profile;
import io.millrace.tuning.ProfileKey;
import io.millrace.tuning.Tuner;
import io.millrace.tuning.Tuning;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** Chooses Hadoop's keys for a stage. The profile's own values are in the configuration already. */
final class JobTuning {
    /** The stage's keys that a profile can leave to Hadoop. The others keep a task within its memory. */
    private static final Map<String, ProfileKey> OPTIONAL = Map.of(
            MRJobConfig.IO_SORT_MB, ProfileKey.SPILL_BUFFER,
            MRJobConfig.MAP_SORT_SPILL_PERCENT, ProfileKey.SPILL_THRESHOLD,
            MRJobConfig.IO_SORT_FACTOR, ProfileKey.MERGE_FACTOR,
            MRJobConfig.MAP_OUTPUT_COMPRESS, ProfileKey.SHUFFLE_CODEC,
            MRJobConfig.SHUFFLE_INPUT_BUFFER_PERCENT, ProfileKey.FETCH_BUFFER,
            MRJobConfig.REDUCE_INPUT_BUFFER_PERCENT, ProfileKey.KEEP_IN_MEMORY);

    private final Configuration conf;
    private final Machines machines;
    private final Profile profile;

    JobTuning(Configuration conf, Machines machines, Profile profile) {
        this.conf = conf;
        this.machines = machines;
        this.profile = profile;
    }

    Tuning choose(Stage stage) {
        Choices choices = new Choices(conf);
        boolean shuffles = stage.reducers() > 0 && !stage.inMaster();
        for (Decision wanted : shuffles ? stage.tuning() : List.<Decision>of()) {
            ProfileKey key = OPTIONAL.get(wanted.setting());
            if (key == null || profile.isAuto(key)) {
                choices.choose(wanted.setting(), wanted.value(), wanted.reason());
            }
        }
        if (machines.local()) {
            choices.choose(
                    "mapreduce.local.map.tasks.maximum", machines.slots(), "the cores, as far as the heap allows");
            choices.choose("mapreduce.local.reduce.tasks.maximum", machines.slots(), "as for maps");
        } else if (stage.inMaster()) {
            UberJobs.enlargeMaster(choices, stage);
        } else if (profile.isAuto(ProfileKey.UBER)) {
            UberJobs.leaveToHadoop(choices, stage);
        }
        if (profile.extendsAuto()) {
            choices.choose("io.file.buffer.size", 65536, "fewer system calls than with Hadoop's 4096");
            choices.choose(
                    MRJobConfig.TASK_PROGRESS_REPORT_INTERVAL, machines.local() ? 250 : 1000, "so that progress shows");
            if (!machines.local()) {
                choices.choose(
                        MRJobConfig.MR_AM_TO_RM_HEARTBEAT_INTERVAL_MS,
                        stage.inMaster() ? 100 : 250,
                        stage.inMaster() ? "a job ends one heartbeat after its work" : "get containers sooner");
                ContainerFlags.choose(choices, stage);
            }
        }
        return Tuner.finishStage(profile, choices, shuffles, stage.plan().output() instanceof Output.Blocks);
    }
}
