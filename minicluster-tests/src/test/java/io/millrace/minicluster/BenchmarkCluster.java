package io.millrace.minicluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/**
 * The daemons of {@code bin/benchmark --door hadoop-jar}. Takes a folder, and the megabytes of heap that a job's tasks
 * share. It prints the folder of the clients' configuration, and answers each line on stdin once no container is left.
 */
final class BenchmarkCluster {
    private static final int MASTER_MEGABYTES = 1536;
    private static final int ALLOCATION_MEGABYTES = 128;

    /** What {@link MiniCluster} sets for the sake of tests, and a site would not. */
    private static final Set<String> FOR_TESTS = Set.of(
            MRJobConfig.MR_AM_ADMIN_COMMAND_OPTS,
            MRJobConfig.MAPRED_MAP_ADMIN_JAVA_OPTS,
            MRJobConfig.MAPRED_REDUCE_ADMIN_JAVA_OPTS,
            "millrace.driver.stage-size");

    private BenchmarkCluster() {}

    public static void main(String[] args) throws Exception {
        // The daemons log on stdout, and would stall once that pipe was full.
        PrintStream answers = System.out;
        System.setOut(System.err);
        Path folder = Path.of(args[0]);
        try (MiniCluster cluster = new MiniCluster(folder.resolve("daemons"), sizes(Integer.parseInt(args[1])), 1, 1);
                YarnClient yarn = YarnClient.createYarnClient()) {
            Configuration site = site(cluster);
            Path confFolder = write(site, folder.resolve("conf"));
            yarn.init(site);
            yarn.start();
            answers.println("configuration " + confFolder);
            BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
            while (requests.readLine() != null) {
                Child.await(
                        "an idle cluster",
                        () -> yarn.getNodeReports(NodeState.RUNNING).get(0).getNumContainers() == 0);
                answers.println("idle");
            }
        } catch (Exception | Error e) {
            Thread.currentThread().getUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), e);
        } finally {
            // Daemons that did not start leave threads behind.
            Runtime.getRuntime().halt(0);
        }
    }

    /** Room for an application master and a task on each core. */
    private static Configuration sizes(int heapMegabytes) {
        int cores = Runtime.getRuntime().availableProcessors();
        double taskMegabytes = heapMegabytes / (double) cores / MRJobConfig.DEFAULT_HEAP_MEMORY_MB_RATIO;
        int task = (int) Math.round(taskMegabytes / ALLOCATION_MEGABYTES) * ALLOCATION_MEGABYTES;
        int node = MASTER_MEGABYTES + cores * task;
        Configuration sizes = new Configuration(false);
        sizes.setInt(YarnConfiguration.YARN_MINICLUSTER_NM_PMEM_MB, node);
        sizes.setInt(YarnConfiguration.RM_SCHEDULER_MINIMUM_ALLOCATION_MB, ALLOCATION_MEGABYTES);
        sizes.setInt(YarnConfiguration.RM_SCHEDULER_MAXIMUM_ALLOCATION_MB, node);
        sizes.setInt(YarnConfiguration.NM_VCORES, cores + 1);
        sizes.setInt(YarnConfiguration.RM_SCHEDULER_MAXIMUM_ALLOCATION_VCORES, cores + 1);
        sizes.setInt(MRJobConfig.MAP_MEMORY_MB, task);
        sizes.setInt(MRJobConfig.REDUCE_MEMORY_MB, task);
        return sizes;
    }

    /** Only what differs from Hadoop's defaults, as in a real site's files. */
    private static Configuration site(MiniCluster cluster) {
        Configuration defaults = new JobConf(new YarnConfiguration());
        Configuration all = new Configuration(false);
        all.addResource(new org.apache.hadoop.fs.Path(
                cluster.confFolder().resolve("core-site.xml").toUri()));
        Configuration site = new Configuration(false);
        for (Map.Entry<String, String> entry : all) {
            if (!FOR_TESTS.contains(entry.getKey()) && !entry.getValue().equals(defaults.getRaw(entry.getKey()))) {
                site.set(entry.getKey(), entry.getValue());
            }
        }
        return site;
    }

    private static Path write(Configuration site, Path folder) throws IOException {
        Files.createDirectories(folder);
        for (String part : Set.of("core", "hdfs", "yarn", "mapred")) {
            try (OutputStream out = Files.newOutputStream(folder.resolve(part + "-site.xml"))) {
                site.writeXml(out);
            }
        }
        Files.writeString(folder.resolve("log4j.properties"), "log4j.rootLogger=OFF\n");
        return folder;
    }
}
