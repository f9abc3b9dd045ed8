package io.millrace.jobs;

import io.millrace.formats.output.Attendant;
import io.millrace.formats.output.Workspace;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Cluster;
import org.apache.hadoop.mapreduce.JobSubmissionFiles;
import org.apache.hadoop.mapreduce.MRConfig;

/** Where temporary files go that have no output folder to stay beside. */
final class ScratchFolder {
    private static final String PREFIX = "millrace-work-";

    private ScratchFolder() {}

    /** Under {@code hadoop.tmp.dir}, where the local runner keeps its own files. */
    static Workspace local(Configuration conf, String id) throws IOException {
        return local(conf, conf.get("hadoop.tmp.dir"), id);
    }

    private static Workspace local(Configuration conf, String parent, String id) throws IOException {
        return Workspace.open(conf, FileSystem.getLocal(conf).makeQualified(new Path(parent)), PREFIX, () -> id);
    }

    /** In the user's staging area, the one place that anyone who can submit a job can write to. */
    static Workspace onCluster(Configuration conf, Attendant run) throws IOException {
        Cluster cluster = new Cluster(conf);
        try {
            return Workspace.open(conf, JobSubmissionFiles.getStagingDir(cluster, conf), PREFIX, run);
        } catch (InterruptedException interrupted) {
            throw JobRunner.interrupted();
        } finally {
            cluster.close();
        }
    }

    /** Gives the local runner private folders. Its own are readable by all, and it leaves some behind. */
    static Closeable forLocalRunner(Configuration job, String id) throws IOException {
        Workspace home = local(job, id);
        List<Workspace> disks = new ArrayList<>();
        if (!job.getRaw(MRConfig.LOCAL_DIR).startsWith("${hadoop.tmp.dir}")) {
            for (String disk : job.getTrimmedStrings(MRConfig.LOCAL_DIR)) {
                try {
                    disks.add(local(job, disk, id));
                } catch (IOException unusable) {
                    // Hadoop too does without a disk that has failed.
                }
            }
        }
        job.set("mapreduce.jobtracker.staging.root.dir", home.path().toUri().getPath() + "/staging");
        job.setStrings(
                MRConfig.LOCAL_DIR,
                (disks.isEmpty() ? Stream.of(home) : disks.stream())
                        .map(disk -> disk.path().toUri().getPath() + "/local")
                        .toArray(String[]::new));
        return () -> {
            disks.forEach(Workspace::close);
            home.close();
        };
    }
}
