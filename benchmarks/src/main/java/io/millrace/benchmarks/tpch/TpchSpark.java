package io.millrace.benchmarks.tpch;

import io.millrace.benchmarks.data.GeneratedTable;
import io.millrace.benchmarks.process.Trial;
import io.millrace.benchmarks.spark.SparkProcess;
import io.millrace.benchmarks.spark.SparkSessions;
import io.millrace.benchmarks.spark.SparkTables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Runs a {@link TpchScript} on Spark, in a process of its own. */
final class TpchSpark {
    private static final int CORES = Runtime.getRuntime().availableProcessors();

    /** The best that were tried at scale 5 in a heap of 4 GB. Fewer partitions, or larger broadcasts, were slower. */
    private static final Map<String, String> SETTINGS = Map.of(
            "spark.sql.adaptive.enabled",
            "true",
            "spark.sql.shuffle.partitions",
            Integer.toString(8 * CORES),
            "spark.shuffle.compress",
            "false",
            "spark.sql.files.minPartitionNum",
            Integer.toString(2 * CORES),
            "spark.sql.adaptive.autoBroadcastJoinThreshold",
            "32m",
            "spark.sql.join.preferSortMergeJoin",
            "false",
            "spark.sql.adaptive.maxShuffledHashJoinLocalMapThreshold",
            "128m",
            "spark.sql.optimizer.runtime.bloomFilter.applicationSideScanSizeThreshold",
            "100m",
            "spark.sql.optimizer.runtime.bloomFilter.creationSideThreshold",
            "100m");

    private TpchSpark() {}

    static ProcessBuilder command(
            Path script, List<GeneratedTable> tables, Trial trial, Map<String, String> overrides) {
        Map<String, String> settings = new TreeMap<>(SETTINGS);
        settings.putAll(overrides);
        List<String> arguments = new ArrayList<>(List.of(script.toString()));
        arguments.addAll(SparkTables.describe(tables, trial));
        return SparkProcess.of(
                TpchSpark.class,
                settings.entrySet().stream()
                        .map(setting -> setting.getKey() + "=" + setting.getValue())
                        .toList(),
                arguments,
                trial);
    }

    /** Takes the script, and then the tables. */
    public static void main(String[] arguments) throws IOException {
        try (SparkSession spark = SparkSessions.local(CORES).getOrCreate()) {
            SparkTables.nameTables(spark, List.of(arguments).subList(1, arguments.length));
            for (String statement : TpchScript.statements(Path.of(arguments[0]))) {
                Dataset<Row> result = spark.sql(statement);
                StringJoiner lines = new StringJoiner("\n").add(TpchScript.line(Stream.of(result.columns())));
                for (Row row : result.collectAsList()) {
                    lines.add(TpchScript.line(IntStream.range(0, row.size()).mapToObj(row::get)));
                }
                System.out.println(lines);
            }
        }
    }
}
