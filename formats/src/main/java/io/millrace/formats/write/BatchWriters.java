package io.millrace.formats.write;

import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.FileCodec;
import io.millrace.formats.FileFormat;
import io.millrace.formats.WriteOptions;
import io.millrace.formats.arrow.ArrowBatchWriter;
import io.millrace.formats.parquet.write.ParquetBatchWriter;
import io.millrace.formats.text.TextCodecs;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Chooses, checks and opens the writer of an output file. */
public final class BatchWriters {
    private BatchWriters() {}

    /** The format that a name such as {@code out.csv} or {@code out.jsonl.gz} asks for. */
    static Optional<FileFormat> formatOf(String outputName) {
        return Optional.ofNullable(OutputName.parse(outputName).format());
    }

    /** The codec that the name asks for, or else Snappy for Parquet and Delta, and none for the rest. */
    public static FileCodec defaultCodec(FileFormat format, String outputName) {
        FileCodec named = OutputName.parse(outputName).codec();
        return named != null
                ? named
                : format == FileFormat.PARQUET || format == FileFormat.DELTA ? FileCodec.SNAPPY : FileCodec.NONE;
    }

    /** What the user gave, completed by what the output's name asks for. A {@code .tsv} name means tabs. */
    public static WriteOptions options(
            String outputName, @Nullable FileFormat format, @Nullable FileCodec codec, Map<String, String> options) {
        FileFormat chosen = format != null ? format : formatOf(outputName).orElseGet(() -> defaultFormat(outputName));
        Map<String, String> completed = new HashMap<>(options);
        if (chosen == FileFormat.CSV && OutputName.parse(outputName).hasTabs()) {
            completed.putIfAbsent(CsvDialect.DELIMITER, "\t");
        }
        return new WriteOptions(chosen, codec != null ? codec : defaultCodec(chosen, outputName), completed);
    }

    private static FileFormat defaultFormat(String outputName) {
        if (OutputName.asksForForeignFormat(outputName)) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    "The name " + outputName
                            + " asks for a format that Millrace does not write. End it in .parquet, .csv,"
                            + " .jsonl, .arrow or .delta, or give --format. For a spreadsheet, write .csv with"
                            + " --output-option dialect=excel.");
        }
        return FileFormat.PARQUET;
    }

    /** Refuses, before any work is done, columns, a codec or options that the format cannot take. */
    public static void check(Schema schema, WriteOptions write) {
        if (write.format() == FileFormat.ARROW) {
            ArrowBatchWriter.checkOptions(write.options());
        } else if (write.format() != FileFormat.CSV
                && write.format() != FileFormat.DELTA
                && !write.options().isEmpty()) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    "The format " + write.format().name().toLowerCase(Locale.ROOT) + " has no output option "
                            + String.join(", ", new TreeSet<>(write.options().keySet()))
                            + ". Leave it out, or give --format csv.");
        }
        // Naming a file checks the codec and the options.
        suffix(write);
        if (schema.size() == 0) {
            throw new MillraceException(ErrorCode.UNSUPPORTED, "An output file needs a column. Select at least one.");
        }
        if (write.format() == FileFormat.TEXT && schema.size() > 1) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    "Plain text holds one column, and the result has " + String.join(", ", schema.names())
                            + ". Select one, or give --format csv.");
        }
    }

    /** The end of a part file's name, from its first dot. */
    public static String suffix(WriteOptions write) {
        FileCodec codec = write.codec();
        return switch (write.format()) {
            case PARQUET, DELTA -> ParquetBatchWriter.fileSuffix(codec);
            case ARROW -> ArrowBatchWriter.fileSuffix(codec);
            case CSV ->
                (CsvDialect.of(write.options()).delimiter() == '\t' ? ".tsv" : ".csv") + TextCodecs.suffix(codec);
            case JSONL -> ".jsonl" + TextCodecs.suffix(codec);
            case TEXT -> ".txt" + TextCodecs.suffix(codec);
        };
    }

    /** A writer of one file. Finishing it closes the stream. */
    public static BatchSink open(
            OutputStream out, Schema schema, WriteOptions write, long memoryBytes, Configuration conf)
            throws IOException {
        check(schema, write);
        FileCodec codec = write.codec();
        return switch (write.format()) {
            case PARQUET -> new ParquetBatchWriter(out, schema, codec, memoryBytes);
            case DELTA -> new DeclaredWriter(out, schema, write, memoryBytes);
            case ARROW -> new ArrowBatchWriter(out, schema, codec, write.options(), memoryBytes);
            case CSV ->
                new LineWriter(TextCodecs.wrap(out, codec, conf), new CsvLines(schema, CsvDialect.of(write.options())));
            case JSONL -> new LineWriter(TextCodecs.wrap(out, codec, conf), new JsonLines(schema));
            case TEXT -> new LineWriter(TextCodecs.wrap(out, codec, conf), new PlainLines(schema));
        };
    }

    /** A writer of uncompressed CSV with the default options. Finishing it closes the stream. */
    public static BatchSink csv(OutputStream out, Schema schema) {
        return new LineWriter(out, new CsvLines(schema, CsvDialect.of(Map.of())));
    }

    /** A writer of uncompressed JSON Lines. Finishing it closes the stream. */
    public static BatchSink jsonLines(OutputStream out, Schema schema) {
        return new LineWriter(out, new JsonLines(schema));
    }
}
