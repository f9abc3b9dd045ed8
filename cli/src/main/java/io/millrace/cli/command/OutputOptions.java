package io.millrace.cli.command;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.FileCodec;
import io.millrace.formats.output.OutputMode;
import io.millrace.jobs.Template;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the result goes, and what may happen to data that is already there. */
final class OutputOptions {
    private static final Pattern OTHER_FORMAT = Pattern.compile(
            "(?i).*\\.(csv|tsv|jsonl|ndjson|json|arrow|feather|delta|txt|text|orc|avro)(\\.(gz|bz2|zst|lz4|snappy))?");

    @Option(
            names = {"-o", "--output"},
            paramLabel = "PATH",
            description = "The output folder. Without it the result goes to stdout: a table on a terminal, else CSV.")
    private @Nullable Path path;

    @Option(names = "--format", paramLabel = "FORMAT", description = "Of the output folder: parquet.")
    private @Nullable Format format;

    @Option(names = "--codec", paramLabel = "CODEC", description = "none, snappy (the default), lz4, zstd or gzip.")
    private @Nullable FileCodec codec;

    @Option(
            names = "--mode",
            paramLabel = "MODE",
            description = "When the output exists: error (the default), overwrite or append.")
    private @Nullable OutputMode mode;

    @Option(names = "--replace-all", description = "Let overwrite remove a folder that holds more than data files.")
    private boolean replaceAll;

    @Option(names = "--allow-empty", description = "Let overwrite replace data with zero rows.")
    private boolean allowEmpty;

    @Option(names = "--merge-schema", description = "Let an append differ in schema from what is there.")
    private boolean mergeSchema;

    /** The formats of an output folder. */
    enum Format {
        PARQUET
    }

    boolean toStdout() {
        return path == null;
    }

    void applyTo(Template<?> template) {
        if (path == null) {
            if (format != null || codec != null || mode != null || replaceAll || allowEmpty || mergeSchema) {
                throw new MillraceException(
                        ErrorCode.INVALID_OPTION,
                        "--format, --codec, --mode, --replace-all, --allow-empty and --merge-schema describe an output"
                                + " folder. Name one with -o.");
            }
            return;
        }
        if (format == null && OTHER_FORMAT.matcher(path.getName()).matches()) {
            throw new MillraceException(
                    ErrorCode.UNSUPPORTED,
                    "The name " + path.getName() + " asks for a format that -o cannot write: it writes Parquet only."
                            + " For CSV, leave out -o and redirect stdout. For Parquet under this name, add --format"
                            + " parquet.");
        }
        template.output(path).replaceAll(replaceAll).allowEmpty(allowEmpty).mergeSchema(mergeSchema);
        TemplateCommand.ifGiven(codec, template::codec);
        TemplateCommand.ifGiven(mode, template::mode);
    }
}
