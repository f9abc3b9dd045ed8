package io.millrace.formats.delta;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** One version of a table. Its files are listed when they are first needed. */
final class Snapshot {
    private final DeltaLog log;
    private final io.delta.kernel.Snapshot kernel;
    private final TableDefinition definition;
    private @Nullable List<DataFile> files;

    Snapshot(DeltaLog log, io.delta.kernel.Snapshot kernel, TableDefinition definition) {
        this.log = log;
        this.kernel = kernel;
        this.definition = definition;
    }

    Path root() {
        return log.root();
    }

    long version() {
        return kernel.getVersion();
    }

    TableDefinition definition() {
        return definition;
    }

    synchronized List<DataFile> files() throws IOException {
        if (files == null) {
            files = log.files(kernel);
        }
        return files;
    }

    /** Whether it has all these files, with the same rows deleted. */
    boolean holds(List<DataFile> others) throws IOException {
        Set<String> own = files().stream().map(DataFile::identity).collect(Collectors.toSet());
        return others.stream().map(DataFile::identity).allMatch(own::contains);
    }

    /** The number that the latest commit of an application stored with it. */
    Optional<Long> markOf(String application) throws IOException {
        return log.call(() -> kernel.getLatestTransactionVersion(log.engine(), application));
    }

    /** Also removes the entries that are past the log's retention, if this was loaded as the latest version. */
    void writeCheckpoint() throws IOException {
        log.call(() -> {
            kernel.writeCheckpoint(log.engine());
            return kernel;
        });
    }

    io.delta.kernel.Snapshot kernel() {
        return kernel;
    }
}
