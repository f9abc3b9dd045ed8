package io.millrace.jobs;

import io.millrace.jobs.lower.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.jspecify.annotations.Nullable;

/** How a run's jobs are known to YARN. */
record JobLabels(String name, @Nullable String queue, Map<String, String> tags) {
    void applyTo(Job job, Stage stage) {
        job.setJobName(name + " (stage " + stage.number() + ": " + stage.name() + ")");
        Configuration conf = job.getConfiguration();
        if (queue != null) {
            conf.set(MRJobConfig.QUEUE_NAME, queue);
        }
    }

    /** Adds the user's tags, and the run's own, to the configuration of all its jobs. */
    void addTags(Configuration conf, String runId) {
        // Oozie finds a workflow's jobs by the tags that are already there.
        List<String> all = new ArrayList<>(conf.getTrimmedStringCollection(MRJobConfig.JOB_TAGS));
        tags.forEach((key, value) -> all.add(key + "=" + value));
        conf.set(MRJobConfig.JOB_TAGS, Orphans.withTag(conf, all, runId));
    }
}
