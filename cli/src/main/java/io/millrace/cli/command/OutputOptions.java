package io.millrace.cli.command;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.FileCodec;
import io.millrace.formats.FileFormat;
import io.millrace.formats.output.OutputMode;
import io.millrace.jobs.Template;
import java.lang.reflect.Member;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;

/** Where the result goes, and what may happen to data that is already there. */
final class OutputOptions {
    @Option(
            names = {"-o", "--output"},
            paramLabel = "PATH",
            description = "The output folder. Without it the result goes to stdout: a table on a terminal, else CSV.")
    private @Nullable Path path;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description =
                    "parquet, csv, jsonl, arrow, delta or text. By default from the folder's suffix, else parquet.")
    private @Nullable FileFormat format;

    @Option(names = "--codec", paramLabel = "CODEC", description = "none, snappy, lz4, zstd, gzip or bzip2.")
    private @Nullable FileCodec codec;

    @Option(
            names = "--output-option",
            paramLabel = "KEY=VALUE",
            description = "Of the format, such as delimiter=; or dialect=excel.")
    private Map<String, String> options = new LinkedHashMap<>();

    @Option(
            names = "--partition-by",
            paramLabel = "COLUMN",
            split = ",",
            description = "Write Hive-style folders for these columns.")
    private List<String> partitionBy = new ArrayList<>();

    @Option(
            names = "--mode",
            paramLabel = "MODE",
            description = "When the output exists: error (the default), overwrite or append.")
    private @Nullable OutputMode mode;

    @Option(
            names = "--replace-all",
            description = "Let overwrite remove other partitions, or a folder that holds more than data files.")
    private boolean replaceAll;

    @Option(
            names = "--replace-where",
            paramLabel = "EXPR",
            description = "Overwrite only the rows of a Delta table for which this is true.")
    private @Nullable String replaceWhere;

    @Option(names = "--allow-empty", description = "Let overwrite replace data with zero rows.")
    private boolean allowEmpty;

    @Option(
            names = "--merge-schema",
            description = "Let an append or a replaced partition differ in schema from what is there.")
    private boolean mergeSchema;

    @Option(
            names = "--run-id",
            paramLabel = "ID",
            description = "Make a retry safe: do nothing if this id is already committed to the output.")
    private @Nullable String runId;

    @Option(
            names = "--rejects",
            paramLabel = "PATH",
            description = "A folder for the records that --max-bad-records skips.")
    private @Nullable Path rejects;

    boolean toStdout() {
        return path == null || path.toString().equals("-");
    }

    @Nullable
    FileFormat format() {
        return format;
    }

    private void checkNoneGiven(CommandSpec command) {
        List<String> given = command.commandLine().getParseResult().matchedOptions().stream()
                .filter(option -> ((Member) option.userObject()).getDeclaringClass() == OutputOptions.class)
                .map(OptionSpec::longestName)
                .filter(name -> !name.equals("--output") && !name.equals("--rejects"))
                .filter(name -> !name.equals("--format") || (format != FileFormat.CSV && format != FileFormat.JSONL))
                .toList();
        if (!given.isEmpty()) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    given.get(0) + " describes an output folder. Name one with -o, or leave the option out to print"
                            + " the result. Stdout takes only --format csv and --format jsonl.");
        }
    }

    void applyTo(Template<?> template, CommandSpec command) {
        InputCommand.ifGiven(rejects, template::rejects);
        if (path == null || toStdout()) {
            checkNoneGiven(command);
            return;
        }
        template.output(path).replaceAll(replaceAll).allowEmpty(allowEmpty).mergeSchema(mergeSchema);
        template.partitionBy(partitionBy.stream().map(String::strip).toList());
        options.forEach(template::outputOption);
        InputCommand.ifGiven(format, template::format);
        InputCommand.ifGiven(codec, template::codec);
        InputCommand.ifGiven(mode, template::mode);
        InputCommand.ifGiven(replaceWhere, template::replaceWhere);
        InputCommand.ifGiven(runId, id -> template.runId(id, ResultArguments.of(command)));
    }
}
