package io.millrace.benchmarks.spark;

import io.millrace.benchmarks.data.Format;
import io.millrace.benchmarks.data.GeneratedTable;
import io.millrace.benchmarks.process.Trial;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Hands tables to a process of Spark's, and reads and writes their formats there. */
public final class SparkTables {
    private static final int WORDS_OF_TABLE = 4;

    private SparkTables() {}

    /** Each table's name, folder, format and schema, as arguments. */
    public static List<String> describe(List<GeneratedTable> tables, Trial trial) {
        return tables.stream()
                .flatMap(table -> Stream.of(
                        table.name(),
                        table.folderIn(trial.dataFolder()).toString(),
                        table.format().name(),
                        table.schema()))
                .toList();
    }

    /** Makes a view of each table that {@link #describe} gave. */
    public static void nameTables(SparkSession spark, List<String> words) {
        for (int index = 0; index < words.size(); index += WORDS_OF_TABLE) {
            Format format = Format.valueOf(words.get(index + 2));
            spark.read()
                    .format(source(format))
                    .options(options(format))
                    .schema(words.get(index + 3))
                    .load(words.get(index + 1))
                    .createOrReplaceTempView(words.get(index));
        }
    }

    public static void write(Dataset<Row> rows, Format format, String folder) {
        rows.write().format(source(format)).options(options(format)).save(folder);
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
