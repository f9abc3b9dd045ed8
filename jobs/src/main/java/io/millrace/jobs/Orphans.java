package io.millrace.jobs;

import io.millrace.jobs.cluster.ResourceManager;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.v2.util.MRApps;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** Finds the jobs that a killed run has left on YARN. They carry its tag from the moment that they exist. */
final class Orphans {
    private static final EnumSet<YarnApplicationState> UNDER_WAY = EnumSet.complementOf(
            EnumSet.of(YarnApplicationState.FINISHED, YarnApplicationState.FAILED, YarnApplicationState.KILLED));

    private Orphans() {}

    static boolean arePossible(Configuration conf) {
        return MRConfig.YARN_FRAMEWORK_NAME.equals(conf.get(MRConfig.FRAMEWORK_NAME));
    }

    /** A value for {@code mapreduce.job.tags}. The run's tag is left out if YARN would refuse one more. */
    static String withTag(Configuration conf, Collection<String> others, String runId) {
        List<String> all = new ArrayList<>(others);
        if (all.size() < conf.getInt("yarn.resourcemanager.application.max-tags", 10)) {
            all.add(tagOf(runId));
        }
        return String.join(",", all);
    }

    private static String tagOf(String runId) {
        return "millrace-" + runId;
    }

    /** Kills the run's jobs, removes the files that they were submitted with, and tells of each. */
    static void stop(Configuration conf, String runId, Consumer<String> say) throws IOException {
        if (!arePossible(conf)) {
            return;
        }
        try (YarnClient yarn = ResourceManager.connect(conf)) {
            for (ApplicationReport orphan :
                    yarn.getApplications(Set.of(MRJobConfig.MR_APPLICATION_TYPE), UNDER_WAY, Set.of(tagOf(runId)))) {
                ApplicationId id = orphan.getApplicationId();
                yarn.killApplication(id, "Its client died, and a later Millrace run has stopped it.");
                Path submitted = new Path(
                        MRApps.getStagingAreaDir(conf, orphan.getUser()),
                        id.toString().replaceFirst("application", "job"));
                // Not the cached one, which under "run" is for the program to configure.
                try (FileSystem fs = FileSystem.newInstance(submitted.toUri(), conf)) {
                    fs.delete(submitted, true);
                }
                say.accept("Stopped " + id + ", which the killed run " + runId + " had left running.");
            }
        } catch (YarnException refused) {
            throw new IOException(
                    "Cannot stop the jobs with the YARN tag " + tagOf(runId) + ", which a killed run has left: "
                            + refused.getMessage(),
                    refused);
        }
    }
}
