package io.millrace.benchmarks;

import io.millrace.benchmarks.data.Format;
import io.millrace.benchmarks.data.GeneratedTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.spark.launcher.JavaModuleOptions;
import org.apache.spark.sql.SparkSession;

/** Runs one query on Spark, in a process of its own. */
final class SparkPeer {
    private static final String WARM_SECONDS_FILE = "millrace.warm-seconds-file";
    private static final int CORES = Runtime.getRuntime().availableProcessors();
    private static final int MANY_FILES = 100;

    private SparkPeer() {}

    /** @param shufflePartitions raised to two a core on a larger machine */
    static Launcher query(String sql, int shufflePartitions, Contender.Mode mode) {
        return (workload, trial) -> {
            List<String> options = new ArrayList<>();
            options.add("-Dspark.sql.shuffle.partitions=" + Math.max(shufflePartitions, 2 * CORES));
            // By default eight files may make three tasks for two cores, and small files make hundreds.
            options.add("-Dspark.sql.files.minPartitionNum=" + 2 * CORES);
            if (workload.tables().stream().anyMatch(table -> table.files() > MANY_FILES)) {
                options.add("-Dspark.sql.files.maxPartitionNum=" + 4 * CORES);
            }
            if (mode == Contender.Mode.WARM) {
                options.add("-D" + WARM_SECONDS_FILE + "=" + trial.warmSeconds());
            }
            if (mode == Contender.Mode.SKEW_OFF) {
                options.add("-Dspark.sql.adaptive.skewJoin.enabled=false");
                options.add("-Dspark.sql.autoBroadcastJoinThreshold=-1");
            }
            List<String> arguments = new ArrayList<>(List.of(
                    sql, trial.output().toString(), workload.result().format().name()));
            for (GeneratedTable table : workload.tables()) {
                arguments.addAll(List.of(
                        table.name(),
                        table.folderIn(trial.dataFolder()).toString(),
                        table.format().name(),
                        table.schema()));
            }
            return process(SparkPeer.class, options, arguments, trial);
        };
    }

    static ProcessBuilder process(Class<?> main, List<String> settings, List<String> arguments, Trial trial) {
        List<String> options = new ArrayList<>(List.of(JavaModuleOptions.defaultModuleOptionArray()));
        options.add("-Xmx" + trial.heapMegabytes() + "m");
        options.add("-XX:+UseParallelGC");
        options.add("-Dspark.local.dir=" + trial.spillFolder());
        options.addAll(settings);
        ProcessBuilder process = Trial.java(options, System.getProperty("java.class.path"), main, arguments);
        process.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
        return process;
    }

    /** Takes the query, the output's folder and format, and then each table's name, folder, format and schema. */
    public static void main(String[] arguments) throws IOException {
        try (SparkSession spark = SparkSessions.local(CORES)
                .config("spark.sql.adaptive.enabled", true)
                .getOrCreate()) {
            for (int index = 3; index < arguments.length; index += 4) {
                Format format = Format.valueOf(arguments[index + 2]);
                spark.read()
                        .format(source(format))
                        .options(options(format))
                        .schema(arguments[index + 3])
                        .load(arguments[index + 1])
                        .createOrReplaceTempView(arguments[index]);
            }
            Format output = Format.valueOf(arguments[2]);
            Consumer<String> writeTo = folder -> spark.sql(arguments[0])
                    .write()
                    .format(source(output))
                    .options(options(output))
                    .save(folder);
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

    private static String source(Format format) {
        return format == Format.JSONL ? "json" : format.toString();
    }

    /** Spark's CSV escapes with backslashes, and trims the values that it writes. */
    private static Map<String, String> options(Format format) {
        return format == Format.CSV
                ? Map.of(
                        "header", "true",
                        "escape", "\"",
                        "ignoreLeadingWhiteSpace", "false",
                        "ignoreTrailingWhiteSpace", "false")
                : format == Format.ZSTD_PARQUET ? Map.of("compression", format.codec()) : Map.of();
    }
}
