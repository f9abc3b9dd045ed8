package io.millrace.cli.command;

import io.millrace.jobs.InputOptions;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How inputs are found and read. Reflection finds methods in no fixed order, so each option gives its place in the help. */
final class ReadingOptions {

    private final Map<String, String> options = new LinkedHashMap<>();

    @Option(names = "--catalog", paramLabel = "FILE", order = 1, description = "A YAML file that names tables.")
    private @Nullable Path catalog;

    @Option(
            names = "--max-bad-records",
            paramLabel = "N|P%",
            order = 16,
            description = "Skip up to this many malformed records.")
    private @Nullable String maxBadRecords;

    @Option(
            names = "--input-format",
            paramLabel = "FORMAT",
            order = 2,
            description = "parquet, csv, jsonl, arrow, delta or text. Detected by default.")
    void inputFormat(String format) {
        options.put("input-format", format);
    }

    @Option(
            names = "--schema",
            paramLabel = "COLUMNS",
            order = 3,
            description = "Names and types for CSV or JSON Lines, as in 'a bigint, b date' or @FILE.")
    void schema(String columns) {
        options.put("schema", columns);
    }

    @Option(
            names = "--delimiter",
            paramLabel = "CHAR",
            order = 4,
            description = "Between the fields of CSV. Detected by default.")
    void delimiter(String delimiter) {
        options.put("delimiter", delimiter);
    }

    @Option(names = "--no-header", order = 5, description = "The first line of CSV is data. Columns are _c0, _c1, ...")
    void noHeader(boolean given) {
        options.put("no-header", Boolean.toString(given));
    }

    @Option(names = "--header", order = 6, description = "The first line of CSV names the columns.")
    void header(boolean given) {
        noHeader(!given);
    }

    @Option(names = "--skip-lines", paramLabel = "N", order = 7, description = "Lines above the header of CSV.")
    void skipLines(String count) {
        options.put("skip-lines", count);
    }

    @Option(
            names = "--null",
            paramLabel = "TEXT",
            order = 8,
            description = "What stands for null in CSV, besides an empty field.")
    void nullText(String text) {
        options.put("null", text);
    }

    @Option(names = "--encoding", paramLabel = "NAME", order = 9, description = "Of text. UTF-8 by default.")
    void encoding(String name) {
        options.put("encoding", name);
    }

    @Option(
            names = "--date-format",
            paramLabel = "PATTERN",
            order = 10,
            description = "Of dates in text, as in dd/MM/yyyy.")
    void dateFormat(String pattern) {
        options.put("date-format", pattern);
    }

    @Option(
            names = "--decimal-mark",
            paramLabel = "CHAR",
            order = 11,
            description = "Of numbers in CSV: a point or a comma.")
    void decimalMark(String mark) {
        options.put("decimal-mark", mark);
    }

    @Option(names = "--require-success", order = 12, description = "Refuse an input folder without _SUCCESS.")
    void requireSuccess(boolean given) {
        options.put("require-success", Boolean.toString(given));
    }

    @Option(names = "--version", paramLabel = "N", order = 13, description = "Of a Delta table. The latest by default.")
    void version(String number) {
        options.put("version", number);
    }

    @Option(
            names = "--timestamp",
            paramLabel = "TIME",
            order = 14,
            description = "Read a Delta table as it was then, as in '2025-03-01 12:00:00' (UTC).")
    void timestamp(String time) {
        options.put("timestamp", time);
    }

    void applyTo(InputOptions<?> template) {
        options.forEach(template::readOption);
        InputCommand.ifGiven(catalog, template::catalog);
        InputCommand.ifGiven(maxBadRecords, template::maxBadRecords);
    }
}
