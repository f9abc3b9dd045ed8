package io.millrace.benchmarks.workload;

import io.millrace.benchmarks.data.Format;
import io.millrace.benchmarks.process.Trial;
import io.millrace.benchmarks.race.Contender;
import io.millrace.benchmarks.spark.SparkProcess;
import io.millrace.benchmarks.spark.SparkSessions;
import io.millrace.benchmarks.spark.SparkTables;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/**
 * Runs one query on Spark, in a process of its own.
 *
 * @param shufflePartitions raised to two a core on a larger machine
 */
public record SparkPeer(String sql, int shufflePartitions, Contender.Mode mode) implements Launcher {
    private static final String WARM_SECONDS_FILE = "millrace.warm-seconds-file";
    private static final String MASTER = "spark.master";
    private static final int CORES = Runtime.getRuntime().availableProcessors();
    private static final int MANY_FILES = 100;

    @Override
    public ProcessBuilder command(Workload workload, Trial trial) {
        List<String> warm =
                mode == Contender.Mode.WARM ? List.of(WARM_SECONDS_FILE + "=" + trial.warmSeconds()) : List.of();
        return command(workload, trial, warm, SparkProcess.CLASS_PATH);
    }

    /** The driver is the client, and one executor has all the cores and the heap. The nodes have Spark's jars already. */
    public ProcessBuilder commandOnYarn(Path confFolder, Workload workload, Trial trial) {
        String classPath = SparkProcess.CLASS_PATH;
        List<String> settings = List.of(
                MASTER + "=yarn",
                Stream.of(classPath.split(File.pathSeparator, -1))
                        .map(entry -> "local:" + entry)
                        .collect(Collectors.joining(",", "spark.yarn.jars=", "")),
                "spark.yarn.populateHadoopClasspath=false",
                "spark.executor.instances=1",
                "spark.executor.cores=" + CORES,
                "spark.executor.memory=" + trial.heapMegabytes() + "m",
                "spark.executor.extraJavaOptions=-XX:+UseParallelGC",
                "spark.executorEnv.SPARK_LOCAL_IP=127.0.0.1",
                "spark.yarn.appMasterEnv.SPARK_LOCAL_IP=127.0.0.1",
                // HDFS's client as Millrace tunes it.
                "spark.hadoop.dfs.client-write-packet-size=524288",
                "spark.hadoop.dfs.client.write.max-packets-in-flight=16",
                "spark.hadoop.dfs.client.block.write.locateFollowingBlock.initial.delay.ms=10",
                "spark.hadoop.dfs.client.block.write.locateFollowingBlock.retries=11",
                // Short polls, and planning while the executor starts.
                "spark.yarn.report.interval=100ms",
                "spark.yarn.scheduler.initial-allocation.interval=50ms",
                "spark.scheduler.minRegisteredResourcesRatio=0",
                "spark.locality.wait=0");
        ProcessBuilder process = command(workload, trial, settings, confFolder + File.pathSeparator + classPath);
        process.environment().put("HADOOP_CONF_DIR", confFolder.toString());
        return process;
    }

    private ProcessBuilder command(Workload workload, Trial trial, List<String> moreSettings, String classPath) {
        List<String> settings = Stream.concat(settings(workload).stream(), moreSettings.stream())
                .toList();
        List<String> arguments = new ArrayList<>(List.of(
                sql, trial.output().toString(), workload.result().format().name()));
        arguments.addAll(SparkTables.describe(workload.tables(), trial));
        return SparkProcess.of(classPath, SparkPeer.class.getName(), settings, arguments, trial);
    }

    /** Each as {@code key=value}. */
    public List<String> settings(Workload workload) {
        List<String> settings = new ArrayList<>();
        settings.add("spark.sql.shuffle.partitions=" + Math.max(shufflePartitions, 2 * CORES));
        // By default eight files may make three tasks for two cores, and small files make hundreds.
        settings.add("spark.sql.files.minPartitionNum=" + 2 * CORES);
        if (workload.tables().stream().anyMatch(table -> table.files() > MANY_FILES)) {
            settings.add("spark.sql.files.maxPartitionNum=" + 4 * CORES);
            // Else listing takes a task for each partition folder.
            settings.add("spark.sql.sources.parallelPartitionDiscovery.parallelism=" + CORES);
        }
        if (mode == Contender.Mode.SKEW_OFF) {
            settings.add("spark.sql.adaptive.skewJoin.enabled=false");
            settings.add("spark.sql.autoBroadcastJoinThreshold=-1");
        }
        return settings;
    }

    /** Takes the query, the output's folder and format, and then the tables. */
    public static void main(String[] arguments) throws IOException {
        try (SparkSession spark = SparkSessions.local(CORES)
                .master(System.getProperty(MASTER, "local[" + CORES + "]"))
                .config("spark.sql.adaptive.enabled", true)
                .getOrCreate()) {
            SparkTables.nameTables(spark, List.of(arguments).subList(3, arguments.length));
            Format output = Format.valueOf(arguments[2]);
            Consumer<String> writeTo = folder -> SparkTables.write(spark.sql(arguments[0]), output, folder);
            String warmSecondsFile = System.getProperty(WARM_SECONDS_FILE);
            if (warmSecondsFile != null) {
                writeTo.accept(arguments[1] + "-cold");
            }
            long start = System.nanoTime();
            writeTo.accept(arguments[1]);
            if (warmSecondsFile != null) {
                Files.writeString(Path.of(warmSecondsFile), Double.toString((System.nanoTime() - start) / 1e9));
            }
        }
    }
}
