package io.millrace.jobs;

import io.millrace.core.ByteSize;
import io.millrace.core.Decision;
import io.millrace.jobs.lower.Machines;
import io.millrace.jobs.lower.Stage;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** Sets Hadoop's keys for a stage, unless the site made them final or the user set them. */
final class JobTuning {
    private final Configuration conf;
    private final Machines machines;

    JobTuning(Configuration conf, Machines machines) {
        this.conf = conf;
        this.machines = machines;
    }

    /** The values that this stage's job gets, each with its reason. */
    List<Decision> choose(Stage stage) {
        List<Decision> wanted = new ArrayList<>(stage.tuning());
        wanted.add(new Decision("io.file.buffer.size", "65536", "fewer system calls than with Hadoop's 4096"));
        wanted.add(new Decision(
                MRJobConfig.TASK_PROGRESS_REPORT_INTERVAL,
                machines.local() ? "250" : "1000",
                "so that progress shows"));
        if (machines.local()) {
            String slots = Integer.toString(machines.slots());
            wanted.add(
                    new Decision("mapreduce.local.map.tasks.maximum", slots, "the cores, as far as the heap allows"));
            wanted.add(new Decision("mapreduce.local.reduce.tasks.maximum", slots, "as for maps"));
        } else {
            wanted.add(new Decision(
                    MRJobConfig.JOB_UBERTASK_ENABLE,
                    Boolean.toString(isSmall(stage)),
                    "a small job runs within its application master"));
            wanted.add(new Decision(MRJobConfig.MR_AM_TO_RM_HEARTBEAT_INTERVAL_MS, "250", "get containers sooner"));
        }
        return wanted.stream().map(this::yieldToUser).toList();
    }

    static void apply(List<Decision> chosen, Configuration jobConf) {
        chosen.forEach(decision -> jobConf.set(decision.setting(), decision.value()));
    }

    /** Hadoop also demands few tasks and little input, but knows nothing of a join's output. */
    private static boolean isSmall(Stage stage) {
        return stage.output().bytes() < 256 * ByteSize.MIB;
    }

    private Decision yieldToUser(Decision wanted) {
        String key = wanted.setting();
        String[] sources = conf.getPropertySources(key);
        if (sources == null || sources.length == 0) {
            return wanted;
        }
        if (conf.getFinalParameters().contains(key)) {
            return new Decision(key, conf.get(key, ""), "final in the site's configuration");
        }
        String source = sources[sources.length - 1];
        boolean isDefault = source.endsWith("-default.xml") || source.endsWith("-site.xml");
        return isDefault ? wanted : new Decision(key, conf.get(key, ""), "set by the user");
    }
}
