package io.millrace.jobs.cluster;

import io.millrace.core.MillraceException;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Cluster;
import org.apache.hadoop.mapreduce.JobSubmissionFiles;

/** The one place that anyone who can submit a job can write to. Hadoop sees to it that nobody else can. */
public final class StagingArea {
    private StagingArea() {}

    public static Path of(Configuration conf) throws IOException {
        Cluster cluster = new Cluster(conf);
        try {
            Path area = JobSubmissionFiles.getStagingDir(cluster, conf);
            return area.getFileSystem(conf).makeQualified(area);
        } catch (InterruptedException interrupted) {
            throw MillraceException.interrupted();
        } finally {
            cluster.close();
        }
    }
}
