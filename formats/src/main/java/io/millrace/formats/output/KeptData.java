package io.millrace.formats.output;

import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.FileFormat;
import io.millrace.formats.FormatDetection;
import io.millrace.formats.ReadOptions;
import io.millrace.formats.Tables;
import io.millrace.formats.Widening;
import io.millrace.formats.WriteOptions;
import io.millrace.formats.write.BatchWriters;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** Keeps a result from making a table of the files that stay unreadable, or changing its columns by accident. */
final class KeptData {
    private final Configuration conf;
    private final OutputTarget target;
    private final Schema added;
    private final Set<Path> checked = new HashSet<>();

    /** @param added the columns that the new files hold */
    KeptData(Configuration conf, OutputTarget target, Schema added) {
        this.conf = conf;
        this.target = target;
        this.added = added;
    }

    /** Looks at those of the files that it has not seen before. */
    void check(List<FileStatus> existing) throws IOException {
        List<FileStatus> files = existing.stream()
                .filter(file -> file.getLen() > 0 && checked.add(file.getPath()))
                .toList();
        if (files.isEmpty()) {
            return;
        }
        FileFormat format = FormatDetection.detect(conf, files, ReadOptions.INFERRED);
        if (format != target.write().format()) {
            throw target.unsafe("holds " + FormatDetection.title(format) + ", and the result is "
                    + FormatDetection.title(target.write().format()) + ". Give --format "
                    + format.name().toLowerCase(Locale.ROOT) + ", or write to another folder.");
        }
        if (format == FileFormat.TEXT) {
            return;
        }
        if ("false".equalsIgnoreCase(target.write().options().get("header"))) {
            checkHeadless(schema(files.subList(0, 1), Map.of()));
            return;
        }
        Schema found;
        try {
            found = schema(files, format == FileFormat.CSV ? Map.of("no-header", "false") : Map.of());
        } catch (MillraceException failure) {
            // Compressed JSON Lines without a row has bytes, but no columns.
            if (format == FileFormat.JSONL && failure.code() == ErrorCode.AMBIGUOUS_INPUT) {
                return;
            }
            throw failure;
        }
        // Text stores no types, and whatever it holds can be read as strings.
        boolean typed = FormatDetection.isColumnar(format);
        if (target.mergeSchema()) {
            checkMergeable(found, typed);
        } else {
            checkSame(found, typed);
        }
    }

    /** CSV is read with the result's delimiter, so another one shows as other columns. */
    private Schema schema(List<FileStatus> files, Map<String, String> given) throws IOException {
        WriteOptions write = target.write();
        ReadOptions options = new ReadOptions(given, false, false, true);
        if (write.format() == FileFormat.CSV) {
            boolean tabs = BatchWriters.suffix(write).startsWith(".tsv");
            options = options.with(
                    Map.of("delimiter", tabs ? "\t" : write.options().getOrDefault("delimiter", ",")));
        }
        return Tables.open(conf, target.path().toString(), files, write.format(), options)
                .schema();
    }

    private void checkHeadless(Schema found) {
        if (sharesName(found) && !found.field(0).name().equals("_c0")) {
            throw mismatch(found, "Those files have a header. Leave out the output option header=false.");
        }
        if (found.size() != added.size()) {
            throw mismatch(found, "Without a header, columns go by position. Make them agree with --select.");
        }
    }

    private void checkSame(Schema found, boolean typed) {
        Map<String, DataType> types = typesByName(found);
        // Other writers may keep the partition columns in the files too.
        target.partitionBy().forEach(types::remove);
        boolean same = types.size() == added.size();
        for (Field field : added.fields()) {
            DataType type = types.get(field.name());
            same &= type != null && (!typed || type.equals(field.type()));
        }
        if (!same) {
            throw mismatch(found, "Make them agree with --select, or add --merge-schema.");
        }
    }

    private void checkMergeable(Schema found, boolean typed) {
        Map<String, DataType> types = typesByName(found);
        for (Field field : added.fields()) {
            DataType type = types.get(field.name());
            if (typed && type != null && Widening.commonType(type, field.type()) == null) {
                throw mismatch(
                        found, "No type holds all the values of \"" + field.name() + "\". Cast it with --select.");
            }
        }
        if (target.write().format() == FileFormat.CSV && !sharesName(found)) {
            throw mismatch(found, "They share no column. Check the path, the delimiter and the header.");
        }
    }

    private boolean sharesName(Schema found) {
        return added.names().stream().anyMatch(typesByName(found)::containsKey);
    }

    private static Map<String, DataType> typesByName(Schema schema) {
        Map<String, DataType> types = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (Field field : schema.fields()) {
            types.put(field.name(), field.type());
        }
        return types;
    }

    private MillraceException mismatch(Schema found, String advice) {
        return new MillraceException(
                ErrorCode.SCHEMA_MISMATCH,
                "The files of the output " + target.path() + " have the columns (" + found
                        + "), and the new ones have (" + added + "). " + advice);
    }
}
