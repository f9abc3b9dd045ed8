package io.millrace.jobs;

import java.io.Closeable;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.mapreduce.Cluster;
import org.apache.hadoop.mapreduce.JobSubmissionFiles;

/** A folder that only its owner can read, and that is removed on closing. */
record ScratchFolder(FileSystem fs, Path path) implements Closeable {
    /** Under {@code hadoop.tmp.dir}, where the local runner keeps its own files. */
    static ScratchFolder local(Configuration conf, String id) throws IOException {
        return create(FileSystem.getLocal(conf), new Path(conf.get("hadoop.tmp.dir"), "millrace-" + id));
    }

    /** In the user's staging area, the one place that anyone who can submit a job can write to. */
    static ScratchFolder onCluster(Configuration conf, String id) throws IOException {
        Cluster cluster = new Cluster(conf);
        try {
            Path staging = JobSubmissionFiles.getStagingDir(cluster, conf);
            return create(staging.getFileSystem(conf), new Path(staging, "millrace-" + id));
        } catch (InterruptedException interrupted) {
            throw JobRunner.interrupted();
        } finally {
            cluster.close();
        }
    }

    private static ScratchFolder create(FileSystem fs, Path path) throws IOException {
        if (!FileSystem.mkdirs(fs, path, FsPermission.createImmutable((short) 0700))) {
            throw new IOException("Cannot create the temporary folder " + path);
        }
        return new ScratchFolder(fs, fs.makeQualified(path));
    }

    @Override
    public void close() throws IOException {
        fs.delete(path, true);
    }
}
