package io.millrace.formats;

import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.formats.cache.FileIdentity;
import io.millrace.formats.parquet.read.ParquetTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;

/**
 * A table whose files were found by listing its paths.
 *
 * @param declared the types that the user gave to partition columns, by their level
 * @param keptBytes roughly the heap that it holds, or the largest number if it can serve only the run that opened it
 */
record ListedTable(
        String name,
        List<InputListing.Found> listings,
        Function<Configuration, FileTable> files,
        int threads,
        Partitions layout,
        Map<Integer, DataType> declared,
        long keptBytes) {

    static ListedTable open(Configuration conf, List<String> paths, ReadOptions options) throws IOException {
        boolean requiresSuccess = options.flag("require-success").orElse(false);
        String name = String.join(", ", paths);
        FileLimit limit = new FileLimit(conf, name);
        List<InputListing.Found> listings = Parallel.map(
                paths, Parallel.WAITING_THREADS, path -> InputListing.list(conf, path, requiresSuccess, limit));
        List<InputListing.Entry> listed = new ArrayList<>();
        listings.forEach(listing -> listed.addAll(listing.files()));
        if (listed.stream().anyMatch(entry -> entry.status().getLen() > 0)) {
            listed.removeIf(entry -> FormatDetection.isPlaceholder(entry.status()));
        }
        List<FileStatus> files = listed.stream().map(InputListing.Entry::status).toList();
        // Asked before any file is read, which may take long enough for a new one to look old.
        boolean showsAnyChange = files.stream().allMatch(FileIdentity::showsAnyChange);
        FileFormat format = FormatDetection.detect(conf, files, options);
        Partitions layout = new Partitions(listed);
        Map<Integer, DataType> declared = new HashMap<>();
        ReadOptions ofFiles = layout.columns().isEmpty() ? options : takePartitionTypes(options, layout, declared);
        FileTable table = Tables.open(conf, name, files, format, ofFiles);
        int threads = Parallel.threadsFor(files);
        if (showsAnyChange && table instanceof ParquetTable parquet) {
            long entries = listings.stream()
                    .mapToLong(found -> found.files().size() + found.folders().size())
                    .sum();
            long bytes = entries * FileLimit.HEAP_PER_FILE + parquet.footerBytes();
            return new ListedTable(name, listings, parquet.forAnyRun(), threads, layout, declared, bytes);
        }
        return new ListedTable(name, listings, run -> table, threads, layout, declared, Long.MAX_VALUE);
    }

    /** With the columns of its partition folders. */
    Table forRun(Configuration conf) {
        FileTable own = files.apply(conf);
        return layout.columns().isEmpty() ? own : layout.table(conf, threads, own, declared);
    }

    /** Whether opening it anew would find the very same files. */
    boolean isCurrent(Configuration conf) throws IOException {
        FileLimit limit = new FileLimit(conf, name);
        return !Parallel.map(listings, Parallel.WAITING_THREADS, found -> InputListing.stillHolds(conf, found, limit))
                .contains(false);
    }

    /** Moves what a given schema says of partition columns into {@code types}, and returns the options that remain. */
    private static ReadOptions takePartitionTypes(
            ReadOptions options, Partitions layout, Map<Integer, DataType> types) {
        Map<String, String> remaining = new HashMap<>(options.values());
        String schema = remaining.remove("schema");
        List<Field> inFiles = new ArrayList<>();
        for (Field field :
                schema == null ? List.<Field>of() : SchemaText.parse(schema).fields()) {
            int level = layout.indexOf(field.name());
            if (level < 0) {
                inFiles.add(field);
            } else {
                types.put(level, field.type());
            }
        }
        if (!inFiles.isEmpty()) {
            remaining.put("schema", SchemaText.format(inFiles));
        }
        return new ReadOptions(remaining, options.scansBounds(), options.infersFromAll(), options.skipsBadRecords());
    }
}
