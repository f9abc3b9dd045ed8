package io.millrace.benchmarks;

import io.millrace.benchmarks.data.GeneratedTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.launcher.JavaModuleOptions;
import org.apache.spark.sql.SparkSession;

/** Runs one query on Spark, in a process of its own, and writes the result as Parquet. */
final class SparkPeer {
    private static final String WARM_SECONDS_FILE = "millrace.warm-seconds-file";
    private static final int CORES = Runtime.getRuntime().availableProcessors();

    private SparkPeer() {}

    /** @param shufflePartitions raised to two a core on a larger machine */
    static Launcher query(String sql, int shufflePartitions, Contender.Mode mode) {
        return trial -> {
            List<String> options = new ArrayList<>(List.of(JavaModuleOptions.defaultModuleOptionArray()));
            options.add("-Xmx" + trial.heapMegabytes() + "m");
            options.add("-XX:+UseParallelGC");
            options.add("-Dspark.local.dir=" + trial.spillFolder());
            options.add("-Dspark.sql.shuffle.partitions=" + Math.max(shufflePartitions, 2 * CORES));
            if (mode == Contender.Mode.WARM) {
                options.add("-D" + WARM_SECONDS_FILE + "=" + trial.warmSeconds());
            }
            if (mode == Contender.Mode.SKEW_OFF) {
                options.add("-Dspark.sql.adaptive.skewJoin.enabled=false");
                options.add("-Dspark.sql.autoBroadcastJoinThreshold=-1");
            }
            List<String> arguments = new ArrayList<>(List.of(sql, trial.output().toString()));
            for (GeneratedTable<?> table : trial.tables()) {
                arguments.addAll(
                        List.of(table.name(), table.folderIn(trial.dataFolder()).toString(), table.schema()));
            }
            ProcessBuilder process =
                    Trial.java(options, System.getProperty("java.class.path"), SparkPeer.class, arguments);
            process.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
            return process;
        };
    }

    /** Takes the query, the output folder, and then each table's name, folder and schema. */
    public static void main(String[] arguments) throws IOException {
        try (SparkSession spark = SparkSessions.local(CORES)
                .config("spark.sql.adaptive.enabled", true)
                .getOrCreate()) {
            for (int index = 2; index < arguments.length; index += 3) {
                spark.read()
                        .schema(arguments[index + 2])
                        .parquet(arguments[index + 1])
                        .createOrReplaceTempView(arguments[index]);
            }
            String warmSecondsFile = System.getProperty(WARM_SECONDS_FILE);
            if (warmSecondsFile != null) {
                spark.sql(arguments[0]).write().parquet(arguments[1] + "-cold");
            }
            long start = System.nanoTime();
            spark.sql(arguments[0]).write().parquet(arguments[1]);
            if (warmSecondsFile != null) {
                Files.writeString(Path.of(warmSecondsFile), Double.toString((System.nanoTime() - start) / 1e9));
            }
        }
    }
}
