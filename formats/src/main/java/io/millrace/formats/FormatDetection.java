package io.millrace.formats;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.jspecify.annotations.Nullable;

/** Finds the one format of a table's files, opening as few of them as is safe. */
public final class FormatDetection {
    /** Files that are named as text are opened up to this number. The text readers refuse binary data in the rest. */
    private static final int CONFIRMED_FILES = 16;

    private static final List<String> FIELD_OPTIONS = List.of("delimiter", "no-header", "schema");
    private static final Set<String> COMPRESSION_SUFFIXES =
            Set.of("gz", "bgz", "gzip", "bz2", "zst", "zstd", "lz4", "snappy", "sz", "deflate");
    private static final Map<String, String> FOREIGN_SUFFIXES = Map.of(
            "orc", "an ORC file",
            "avro", "an Avro file",
            "xlsx", "a spreadsheet",
            "xlsm", "a spreadsheet",
            "xlsb", "a spreadsheet",
            "xls", "a spreadsheet",
            "ods", "a spreadsheet");

    private FormatDetection() {}

    /** The format's name in messages. */
    public static String title(FileFormat format) {
        return switch (format) {
            case PARQUET -> "Parquet";
            case CSV -> "CSV";
            case JSONL -> "JSON Lines";
            case ARROW -> "Arrow";
            case TEXT -> "plain text";
            case DELTA -> "a Delta table";
        };
    }

    /** Refuses files of several formats, and of one that cannot be read. */
    public static FileFormat detect(Configuration conf, List<FileStatus> files, ReadOptions options)
            throws IOException {
        Optional<FileFormat> given = options.get("input-format").map(FormatDetection::parse);
        if (given.isPresent() && isColumnar(given.get())) {
            return given.get();
        }
        List<FileStatus> filled =
                files.stream().filter(file -> file.getLen() > 0).toList();
        List<Optional<FileFormat>> named = new ArrayList<>();
        for (FileStatus file : filled) {
            named.add(given.isPresent() ? given : byName(file, options));
        }
        if (filled.isEmpty()) {
            return given.or(() -> byName(files.get(0), options)).orElse(FileFormat.TEXT);
        }
        Parallel.Read<Integer, Optional<FileFormat>> look =
                file -> byContent(conf, filled.get(file), named.get(file), options);
        // Those readers check every file themselves.
        Optional<FileFormat> first = look.apply(0);
        boolean columnar = first.filter(FormatDetection::isColumnar).isPresent();
        List<Integer> doubtful = IntStream.range(1, filled.size())
                .filter(file -> named.get(file).isEmpty() ? !columnar : file < CONFIRMED_FILES)
                .boxed()
                .toList();
        List<Optional<FileFormat>> found = new ArrayList<>(named);
        found.set(0, first);
        List<Optional<FileFormat>> seen = Parallel.map(doubtful, Parallel.threadsFor(files), look);
        for (int i = 0; i < doubtful.size(); i++) {
            found.set(doubtful.get(i), seen.get(i));
        }
        return common(filled, found);
    }

    /**
     * Whether a file is left out because it has no bytes, as Hive's files for empty buckets do. One that is named as
     * Parquet or Arrow stays and is reported, since its writer has failed or is still at work.
     */
    static boolean isPlaceholder(FileStatus file) {
        if (file.getLen() > 0) {
            return false;
        }
        FileFormat named = bySuffix(suffix(file));
        return named == null || !isColumnar(named);
    }

    private static FileFormat common(List<FileStatus> files, List<Optional<FileFormat>> formats) {
        int first = -1;
        for (int file = 0; file < files.size(); file++) {
            if (formats.get(file).isEmpty()) {
                continue;
            }
            first = first < 0 ? file : first;
            if (formats.get(file).orElseThrow() != formats.get(first).orElseThrow()) {
                throw new MillraceException(
                        ErrorCode.UNSUPPORTED_FILE,
                        "The input mixes formats: " + files.get(first).getPath() + " is "
                                + title(formats.get(first).orElseThrow()) + ", but "
                                + files.get(file).getPath()
                                + " is " + title(formats.get(file).orElseThrow())
                                + ". Choose one kind with a glob, or if they are alike give --input-format.");
            }
        }
        return first < 0 ? FileFormat.TEXT : formats.get(first).orElseThrow();
    }

    private static Optional<FileFormat> byContent(
            Configuration conf, FileStatus file, Optional<FileFormat> named, ReadOptions options) throws IOException {
        if (named.filter(FormatDetection::isColumnar).isPresent()) {
            return named;
        }
        FileHead head = FileHead.read(conf, file.getPath());
        FileFormat columnar = head.columnar();
        if (columnar != null && options.get("input-format").isPresent()) {
            throw new MillraceException(
                    ErrorCode.UNSUPPORTED_FILE,
                    file.getPath() + " is " + title(columnar) + ", not " + title(named.orElseThrow())
                            + ". Leave out --input-format.");
        }
        if (columnar != null) {
            return Optional.of(columnar);
        }
        head.refuseForeign();
        return named.or(
                () -> Optional.ofNullable(head.textual(options.get("encoding").isPresent()))
                        .map(format -> withFields(format, options)));
    }

    private static Optional<FileFormat> byName(FileStatus file, ReadOptions options) {
        String suffix = suffix(file);
        String foreign = FOREIGN_SUFFIXES.get(suffix);
        if (foreign != null) {
            throw new MillraceException(
                    ErrorCode.UNSUPPORTED_FILE,
                    file.getPath() + " is " + foreign + ", which cannot be read. Export it as Parquet or CSV.");
        }
        return Optional.ofNullable(bySuffix(suffix)).map(format -> withFields(format, options));
    }

    /** Text about whose fields the user says something is CSV. */
    private static FileFormat withFields(FileFormat format, ReadOptions options) {
        boolean hasFields = format == FileFormat.TEXT && FIELD_OPTIONS.stream().anyMatch(options.values()::containsKey);
        return hasFields ? FileFormat.CSV : format;
    }

    /** The last suffix that is not one of compression, in lower case. */
    private static String suffix(FileStatus file) {
        String name = file.getPath().getName().toLowerCase(Locale.ROOT);
        int end = name.length();
        int dot = name.lastIndexOf('.');
        if (dot > 0 && COMPRESSION_SUFFIXES.contains(name.substring(dot + 1))) {
            end = dot;
            dot = name.lastIndexOf('.', dot - 1);
        }
        return dot < 0 ? "" : name.substring(dot + 1, end);
    }

    private static @Nullable FileFormat bySuffix(String suffix) {
        return switch (suffix) {
            case "parquet", "parq", "pq" -> FileFormat.PARQUET;
            case "csv", "tsv", "tab", "psv" -> FileFormat.CSV;
            case "jsonl", "ndjson", "json" -> FileFormat.JSONL;
            case "arrow", "arrows", "feather", "ipc" -> FileFormat.ARROW;
            case "txt", "text", "log" -> FileFormat.TEXT;
            default -> null;
        };
    }

    private static FileFormat parse(String name) {
        FileFormat format = bySuffix(name.toLowerCase(Locale.ROOT));
        if (format == null) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    "The input format \"" + name
                            + "\" cannot be read. Give parquet, csv, jsonl, arrow, delta or text.");
        }
        return format;
    }

    /** Whether the format stores its types, and marks its files as its own. */
    public static boolean isColumnar(FileFormat format) {
        return format == FileFormat.PARQUET || format == FileFormat.ARROW;
    }
}
