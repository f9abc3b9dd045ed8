package io.millrace.speculative;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.util.MRJobConfUtil;

/**
 * What a job's configuration says of speculation. The budget comes from Hadoop's own keys, so that a site's limits hold.
 *
 * @param reportSeconds how often a working attempt reports
 * @param timeoutSeconds the silence after which Hadoop fails an attempt, or 0 for never
 */
record CopyRules(
        double reportSeconds,
        double stallSeconds,
        double timeoutSeconds,
        int leastBudget,
        double shareOfAll,
        double shareOfRunning) {
    private static final long DEFAULT_STALL_SECONDS = 60;

    static CopyRules of(Configuration conf) {
        return new CopyRules(
                MRJobConfUtil.getTaskProgressReportInterval(conf) / 1000.0,
                (double) Speculation.STALL_SECONDS.get(conf).orElse(DEFAULT_STALL_SECONDS),
                Math.max(0, conf.getLong(MRJobConfig.TASK_TIMEOUT, MRJobConfig.DEFAULT_TASK_TIMEOUT_MILLIS)) / 1000.0,
                conf.getInt(
                        MRJobConfig.SPECULATIVE_MINIMUM_ALLOWED_TASKS,
                        MRJobConfig.DEFAULT_SPECULATIVE_MINIMUM_ALLOWED_TASKS),
                conf.getDouble(MRJobConfig.SPECULATIVECAP_TOTAL_TASKS, MRJobConfig.DEFAULT_SPECULATIVECAP_TOTAL_TASKS),
                conf.getDouble(
                        MRJobConfig.SPECULATIVECAP_RUNNING_TASKS, MRJobConfig.DEFAULT_SPECULATIVECAP_RUNNING_TASKS));
    }

    /** How many copies of maps, or of reducers, may exist at once. */
    int budget(int tasks, int running) {
        return (int) Math.max(leastBudget, Math.max(shareOfAll * tasks, shareOfRunning * running));
    }
}
