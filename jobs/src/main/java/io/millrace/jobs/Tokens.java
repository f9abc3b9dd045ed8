package io.millrace.jobs;

import io.millrace.core.HadoopPaths;
import io.millrace.tuning.run.LibJars;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;

/** Has each job of a run take the delegation tokens that its tasks need. */
final class Tokens {
    private Tokens() {}

    /**
     * A copy of the configuration whose jobs fetch tokens for these paths as they are submitted.
     *
     * <p>YARN cancels a job's tokens at its end, and the jobs of one {@link JobConf} share theirs. So either each job
     * has its own, or else, where the caller has lent some as Oozie does, none is cancelled.
     */
    static Configuration requestedFor(JobConf conf, List<Path> touched) throws IOException {
        Credentials given = conf.getCredentials();
        boolean carries = given.numberOfTokens() + given.numberOfSecretKeys() > 0;
        Configuration settings = carries ? new JobConf(conf) : new Configuration(conf);
        if (carries
                || conf.get(MRJobConfig.MAPREDUCE_JOB_CREDENTIALS_BINARY) != null
                || (!LibJars.isLocal(conf)
                        && !UserGroupInformation.getCurrentUser().getTokens().isEmpty())) {
            settings.setBoolean(MRJobConfig.JOB_CANCEL_DELEGATION_TOKEN, false);
        }
        // Local files have no tokens, and asking about security loads all of it.
        if (!touched.stream().allMatch(path -> HadoopPaths.isLocal(path, conf))
                && UserGroupInformation.isSecurityEnabled()) {
            List<Path> roots = new ArrayList<>();
            for (Path path : touched) {
                roots.add(HadoopPaths.fileSystem(path, conf).makeQualified(new Path("/")));
            }
            request(settings, roots);
        }
        return settings;
    }

    /** Has the jobs that are made from these settings from now on fetch tokens for more file systems, given by their roots. */
    static void request(Configuration settings, List<Path> roots) {
        if (!roots.isEmpty()) {
            Set<String> systems = new LinkedHashSet<>(settings.getTrimmedStringCollection(MRJobConfig.JOB_NAMENODES));
            roots.forEach(root -> systems.add(root.toString()));
            settings.set(MRJobConfig.JOB_NAMENODES, String.join(",", systems));
        }
    }
}
