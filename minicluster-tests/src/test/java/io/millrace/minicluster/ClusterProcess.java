package io.millrace.minicluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.VersionInfo;
import org.assertj.core.api.Assertions;

/** A {@link MiniCluster} of another Hadoop than the tests', in a JVM of its own. It needs the build's profile "full". */
final class ClusterProcess implements AutoCloseable {
    private static final String READY = "ready";

    private final Hadoop hadoop;
    private final Path folder;
    private final Child daemons;
    private final String version;
    private final Path confFolder;

    /** Starts the daemons, and has the example's tables and some words in {@code /in}. */
    ClusterProcess(Hadoop hadoop, Path folder) throws Exception {
        this.hadoop = hadoop;
        this.folder = folder;
        String classpath = String.join(
                File.pathSeparator,
                Programs.jarOf(ClusterProcess.class).toString(),
                Programs.jarOf(Assertions.class).toString(),
                hadoop.daemonClasspath());
        ProcessBuilder command = new ProcessBuilder(System.getProperty("java.home") + "/bin/java");
        Collections.addAll(command.command(), Hadoop.QUICK_JVM.split(" "));
        Collections.addAll(
                command.command(),
                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                "-Dmillrace.checkout=" + Built.CHECKOUT,
                "-cp",
                classpath,
                ClusterProcess.class.getName(),
                folder.toString());
        daemons = Child.start(command.directory(folder.toFile()), folder);
        try {
            Path ready = folder.resolve(READY);
            Child.await(
                    "the cluster",
                    () -> Files.exists(ready) || !daemons.process().isAlive());
            assertThat(ready).as(Files.readString(daemons.err())).exists();
            List<String> facts = Files.readAllLines(ready);
            version = facts.get(0);
            confFolder = Path.of(facts.get(1));
        } catch (Exception | AssertionError e) {
            daemons.close();
            throw e;
        }
    }

    public static void main(String[] args) throws Exception {
        Path folder = Path.of(args[0]);
        try (MiniCluster cluster = new MiniCluster(folder.resolve("cluster"))) {
            Path words = Files.writeString(folder.resolve("words"), "tea cake tea\n");
            for (Path file : List.of(Built.ORDERS, Built.CUSTOMERS, words)) {
                cluster.hdfs()
                        .copyFromLocalFile(
                                new org.apache.hadoop.fs.Path(file.toUri()),
                                new org.apache.hadoop.fs.Path("/in/" + file.getFileName()));
            }
            Path facts = Files.write(
                    folder.resolve("facts"),
                    List.of(VersionInfo.getVersion(), cluster.confFolder().toString()));
            Files.move(facts, folder.resolve(READY));
            // Stdin closes with the tests' JVM, however that ends.
            System.in.readAllBytes();
        } catch (Exception | Error e) {
            Thread.currentThread().getUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), e);
        } finally {
            // Daemons that did not start leave threads behind.
            Runtime.getRuntime().halt(0);
        }
    }

    /** As the daemons themselves give it. */
    String version() {
        return version;
    }

    /** {@code hadoop jar millrace.jar}, with this release on the client and in the containers. */
    ProcessBuilder millrace(String... args) throws IOException {
        ProcessBuilder command = hadoop.jar(
                confFolder,
                folder,
                "-Dmapreduce.application.classpath=" + hadoop.classpath().replace(File.pathSeparator, ","),
                "-Dmapreduce.job.ubertask.enable=false");
        Collections.addAll(command.command(), args);
        return command;
    }

    Path download(String name) throws IOException {
        Configuration conf = new Configuration();
        conf.set("fs.defaultFS", defaultFileSystem());
        Path local = folder.resolve(name);
        org.apache.hadoop.fs.FileSystem.get(conf)
                .copyToLocalFile(
                        new org.apache.hadoop.fs.Path("/" + name), new org.apache.hadoop.fs.Path(local.toUri()));
        return local;
    }

    private String defaultFileSystem() {
        Configuration site = new Configuration(false);
        site.addResource(new org.apache.hadoop.fs.Path(
                confFolder.resolve("core-site.xml").toUri()));
        return site.get("fs.defaultFS");
    }

    @Override
    public void close() {
        daemons.close();
    }
}
