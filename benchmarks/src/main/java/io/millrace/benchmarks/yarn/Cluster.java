package io.millrace.benchmarks.yarn;

import io.millrace.benchmarks.process.Checkout;
import io.millrace.benchmarks.process.Jvm;
import io.millrace.benchmarks.process.Resident;
import io.millrace.benchmarks.process.Trial;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.util.RunJar;

/** HDFS and YARN daemons in a process of their own, with one node that has this machine's cores. */
final class Cluster implements Closeable {
    private final Resident daemons;
    private final Path confFolder;
    private final FileSystem hdfs;
    private final Set<Path> uploaded = new HashSet<>();

    /** The containers of one job share {@code heapMegabytes} of heap, beside its application master. */
    Cluster(Path scratchFolder, int heapMegabytes) throws IOException {
        System.err.println("Starting HDFS and YARN");
        Path folder = Files.createTempDirectory(scratchFolder, "cluster");
        String classPath = Checkout.classPath(
                "minicluster-tests/target/test-classes", "minicluster-tests/target/benchmark.minicluster.classpath");
        daemons = new Resident(
                Jvm.running(
                        List.of("-XX:+UseSerialGC", "-Xmx2g", "-Dmillrace.checkout=" + Checkout.resolve("")),
                        classPath,
                        "io.millrace.minicluster.BenchmarkCluster",
                        List.of(folder.toString(), Integer.toString(heapMegabytes))),
                folder);
        confFolder = Path.of(daemons.receive("configuration "));
        Configuration conf = new Configuration();
        conf.addResource(hadoopPath(confFolder.resolve("core-site.xml")));
        // Else closing each of 10,000 small files may wait 400 ms.
        conf.setInt("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", 2);
        conf.setInt("dfs.client.block.write.locateFollowingBlock.retries", 14);
        hdfs = FileSystem.newInstance(conf);
    }

    Path confFolder() {
        return confFolder;
    }

    /** What {@code hadoop jar millrace.jar} starts. */
    ProcessBuilder hadoopJar(List<String> arguments, Trial trial) throws IOException {
        String hadoop = Files.readString(Checkout.resolve("minicluster-tests/hadoop-newest/target/classpath"));
        return trial.atHome(Jvm.running(
                List.of("-Xmx" + trial.heapMegabytes() + "m"),
                confFolder + File.pathSeparator + hadoop,
                RunJar.class.getName(),
                Stream.concat(
                                Stream.of(Checkout.resolve("cli/target/millrace.jar")
                                        .toString()),
                                arguments.stream())
                        .toList()));
    }

    /** Copies a local folder to the same path in HDFS, once. */
    void upload(Path folder) throws IOException {
        if (uploaded.add(folder)) {
            hdfs.copyFromLocalFile(hadoopPath(folder), inHdfs(folder));
        }
    }

    /** Copies a folder of HDFS to the same local path. */
    void download(Path folder) throws IOException {
        hdfs.copyToLocalFile(false, inHdfs(folder), hadoopPath(folder), true);
    }

    void delete(Path folder) throws IOException {
        hdfs.delete(inHdfs(folder), true);
    }

    /** An application master outlives its client by seconds, and would take cores and memory from the next run. */
    void awaitIdle() throws IOException {
        daemons.send("");
        daemons.receive("idle");
    }

    private static org.apache.hadoop.fs.Path hadoopPath(Path local) {
        return new org.apache.hadoop.fs.Path(local.toUri());
    }

    private static org.apache.hadoop.fs.Path inHdfs(Path local) {
        return new org.apache.hadoop.fs.Path(local.toString());
    }

    @Override
    public void close() throws IOException {
        try (daemons) {
            hdfs.close();
        }
    }
}
