package io.millrace.jobs;

import io.millrace.core.HadoopPaths;
import io.millrace.formats.output.Attendant;
import io.millrace.formats.output.Workspace;
import io.millrace.jobs.cluster.StagingArea;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.MRConfig;

/** A private folder for temporary files that have no output to stay beside. It is removed on closing. */
record ScratchFolder(Workspace workspace) implements Closeable {
    private static final String PREFIX = "millrace-work-";

    /** Under {@code hadoop.tmp.dir}, where the local runner keeps its own files. */
    static ScratchFolder local(Configuration conf, String id) throws IOException {
        return new ScratchFolder(local(conf, conf.get("hadoop.tmp.dir"), id));
    }

    private static Workspace local(Configuration conf, String parent, String id) throws IOException {
        return Workspace.open(
                conf,
                HadoopPaths.fileSystem(new Path("file:///"), conf).makeQualified(new Path(parent)),
                PREFIX,
                () -> id);
    }

    static ScratchFolder onCluster(Configuration conf, Attendant run) throws IOException {
        return new ScratchFolder(Workspace.open(conf, StagingArea.of(conf), PREFIX, run));
    }

    /** Gives the local runner private folders. Its own are readable by all, and it leaves some behind. */
    static Closeable forLocalRunner(Configuration job, String id) throws IOException {
        Workspace home = local(job, id).workspace();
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

    Path path() {
        return workspace.path();
    }

    @Override
    public void close() throws IOException {
        new Shield().close(workspace);
    }
}
