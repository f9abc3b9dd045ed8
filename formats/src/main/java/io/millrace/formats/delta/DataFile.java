package io.millrace.formats.delta;

import io.delta.kernel.data.Row;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet file of a table.
 *
 * @param path as the log spells it: a URI, usually relative to the table
 * @param location where it is now
 * @param partitionValues as text, by the columns' stored names
 * @param action the entry of the log that added it; absent until there is one
 */
record DataFile(
        String path,
        Path location,
        Map<String, @Nullable String> partitionValues,
        long size,
        long modifiedMillis,
        @Nullable String statistics,
        Map<String, String> tags,
        @Nullable DeletionVector deleted,
        @Nullable Row action) {
    /** Equal for entries that stand for the same rows: deleting some gives the file another deletion vector. */
    String identity() {
        return deleted == null ? path : path + " " + deleted.id();
    }

    /** Its own, and that of its deletion vector. */
    Stream<Path> locations() {
        return deleted == null ? Stream.of(location) : Stream.of(location, new Path(deleted.file()));
    }

    DataFile withPath(String newPath) {
        return new DataFile(
                newPath, location, partitionValues, size, modifiedMillis, statistics, tags, deleted, action);
    }

    static Path locate(Path root, String path) {
        URI uri = URI.create(path);
        return uri.isAbsolute() ? new Path(uri) : new Path(root, new Path(null, null, uri.getPath()));
    }

    /** Their roots. A shallow clone's files are those of another table, which may be on another cluster. */
    static List<Path> fileSystems(List<DataFile> files) {
        return files.stream()
                .flatMap(DataFile::locations)
                .map(file -> file.toUri().resolve("/"))
                .distinct()
                .map(Path::new)
                .toList();
    }
}
