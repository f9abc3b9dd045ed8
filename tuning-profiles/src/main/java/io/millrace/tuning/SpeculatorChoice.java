package io.millrace.tuning;

import io.millrace.speculative.Speculation;
import io.millrace.tuning.run.LibJars;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** Gives a job on YARN the size-aware speculator, unless it has speculation off or a way of its own to speculate. */
final class SpeculatorChoice {
    private static final String KEY = MRJobConfig.MR_AM_JOB_SPECULATOR;
    private static final String HADOOPS = "org.apache.hadoop.mapreduce.v2.app.speculate.DefaultSpeculator";
    private static final String HADOOPS_ESTIMATOR =
            "org.apache.hadoop.mapreduce.v2.app.speculate.LegacyTaskRuntimeEstimator";
    private static final int REPORT_MILLIS = 1000;

    private SpeculatorChoice() {}

    static void choose(Profile profile, Choices choices) {
        JobConf conf = choices.conf();
        ProfileKey key = ProfileKey.SPECULATION;
        boolean asked = profile.value(key).filter("size-aware"::equals).isPresent();
        if (LibJars.isLocal(conf) || !(asked || profile.isAuto(key))) {
            return;
        }
        // A mistake is refused here, since the application master would only log it.
        Speculation.STALL_SECONDS.get(conf);
        String present = conf.getTrimmed(KEY, HADOOPS);
        if (!conf.getMapSpeculativeExecution() && !conf.getReduceSpeculativeExecution()) {
            choices.note(KEY, present, "the job has speculation off");
            return;
        }
        if (asked) {
            choices.give(KEY, Speculation.SPECULATOR, profile.place(key));
        } else if (choices.isOpen(KEY) && !present.equals(HADOOPS) && !present.equals(Speculation.SPECULATOR)) {
            choices.note(KEY, present, "the site has a speculator of its own");
        } else if (!present.equals(Speculation.SPECULATOR)
                && !conf.getTrimmed(MRJobConfig.MR_AM_TASK_ESTIMATOR, HADOOPS_ESTIMATOR)
                        .equals(HADOOPS_ESTIMATOR)) {
            choices.note(
                    KEY, present, "an estimator has been chosen for it (" + MRJobConfig.MR_AM_TASK_ESTIMATOR + ")");
        } else {
            choices.choose(KEY, Speculation.SPECULATOR, "copies slow attempts early, and leaves big ones alone");
        }
        if (Speculation.SPECULATOR.equals(conf.getTrimmed(KEY))) {
            choices.choose(
                    MRJobConfig.TASK_PROGRESS_REPORT_INTERVAL,
                    REPORT_MILLIS,
                    "so that a slow attempt shows in seconds");
        }
    }
}
