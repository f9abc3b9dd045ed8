package io.millrace.formats;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.core.Setting;
import io.millrace.formats.arrow.ArrowTable;
import io.millrace.formats.csv.CsvTable;
import io.millrace.formats.delta.DeltaFolder;
import io.millrace.formats.delta.DeltaTable;
import io.millrace.formats.json.JsonTable;
import io.millrace.formats.parquet.read.ParquetTable;
import io.millrace.formats.text.LineTable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;

/** Opens the inputs that users name. */
public final class Tables {
    /** The most files that the paths of one table may hold. By default one for each KiB of the heap. */
    public static final Setting MAX_FILES = new Setting("millrace.input.max-files", 1, Integer.MAX_VALUE);

    private Tables() {}

    /**
     * Lists the files of one table, finds their format and schema, and adds the columns of partition folders.
     *
     * @param paths Hadoop paths of files or folders, or globs
     */
    public static Table open(Configuration conf, List<String> paths, ReadOptions options) throws IOException {
        if (paths.isEmpty()) {
            throw new MillraceException(ErrorCode.INVALID_OPTION, "No input was given. Name a file or a folder.");
        }
        String format = options.get("input-format").orElse("");
        if (paths.size() == 1 && (format.isEmpty() || isDelta(format)) && DeltaFolder.isTable(conf, paths.get(0))) {
            refuseMisfit(paths.get(0), FileFormat.DELTA, options);
            return DeltaTable.open(conf, paths.get(0), options);
        }
        if (isDelta(format)) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    String.join(", ", paths) + " is not one Delta table. Name the folder that holds " + DeltaFolder.LOG
                            + ".");
        }
        return KeptTables.getOrOpen(conf, paths, options).forRun(conf);
    }

    private static boolean isDelta(String format) {
        return format.equalsIgnoreCase("delta");
    }

    /** Opens files whose format is known. */
    public static FileTable open(
            Configuration conf, String name, List<FileStatus> files, FileFormat format, ReadOptions options)
            throws IOException {
        refuseMisfit(name, format, options);
        return switch (format) {
            case PARQUET -> ParquetTable.open(conf, name, files, options);
            case CSV -> CsvTable.open(conf, name, files, options);
            case JSONL -> JsonTable.open(conf, name, files, options);
            case ARROW -> ArrowTable.open(conf, name, files, options);
            case TEXT -> LineTable.openPlain(conf, name, files, options);
            case DELTA -> throw new IllegalArgumentException("only its log can list the files of " + name);
        };
    }

    private static void refuseMisfit(String name, FileFormat format, ReadOptions options) {
        Optional<String> misfit = options.misfit(format);
        if (misfit.isPresent()) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    "The read option " + misfit.get() + " does not apply to " + name + ", which is "
                            + FormatDetection.title(format) + ". Leave it out, or give it for another input alone.");
        }
    }
}
