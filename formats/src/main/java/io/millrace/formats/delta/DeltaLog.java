package io.millrace.formats.delta;

import io.delta.kernel.CommitActions;
import io.delta.kernel.CommitRangeBuilder.CommitBoundary;
import io.delta.kernel.TableManager;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.exceptions.TableNotFoundException;
import io.delta.kernel.exceptions.UnsupportedProtocolVersionException;
import io.delta.kernel.exceptions.UnsupportedTableFeatureException;
import io.delta.kernel.internal.DeltaHistoryManager;
import io.delta.kernel.internal.DeltaLogActionUtils.DeltaAction;
import io.delta.kernel.internal.ScanImpl;
import io.delta.kernel.internal.SnapshotImpl;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.actions.RemoveFile;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.utils.CloseableIterator;
import io.millrace.core.ErrorCode;
import io.millrace.core.HadoopPaths;
import io.millrace.core.MillraceException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Reads a table's log through Delta Kernel, and turns Kernel's failures into ours. */
final class DeltaLog {
    /**
     * What one version changed.
     *
     * @param newRows those of the added files that did not just take over rows from others
     * @param removed data files and their deletion vectors
     * @param changeFiles of the change data feed
     */
    record Commit(
            long version,
            long millis,
            List<DataFile> added,
            List<DataFile> newRows,
            List<Path> removed,
            List<Path> changeFiles,
            boolean changesData) {}

    interface Call<R> {
        R make() throws IOException;
    }

    private final Path root;
    private final Engine engine;

    DeltaLog(Configuration conf, Path table) throws IOException {
        this.root = HadoopPaths.fileSystem(table, conf).makeQualified(table);
        this.engine = KernelEngine.of(conf);
    }

    Path root() {
        return root;
    }

    Engine engine() {
        return engine;
    }

    /** Null if nothing has been committed. */
    @Nullable
    Snapshot latestIfAny() throws IOException {
        return call(() -> {
                    try {
                        return Optional.of(
                                wrap(TableManager.loadSnapshot(root.toString()).build(engine)));
                    } catch (TableNotFoundException none) {
                        return Optional.<Snapshot>empty();
                    }
                })
                .orElse(null);
    }

    Snapshot latest() throws IOException {
        Snapshot latest = latestIfAny();
        if (latest == null) {
            throw new MillraceException(
                    ErrorCode.PATH_NOT_FOUND,
                    root + " is no Delta table: it has no commit in " + DeltaFolder.LOG + ". Check the path, and that"
                            + " whatever writes it has finished.");
        }
        return latest;
    }

    Snapshot at(long version) throws IOException {
        return call(() -> wrap(
                TableManager.loadSnapshot(root.toString()).atVersion(version).build(engine)));
    }

    private Snapshot wrap(io.delta.kernel.Snapshot loaded) {
        Features.checkRead(root, loaded.getProtocol().getReaderFeatures());
        return new Snapshot(this, loaded, new TableDefinition(loaded.getMetadata(), loaded.getProtocol()));
    }

    /** A version and the time of its commit. */
    record Moment(long version, long millis) {}

    /**
     * The version that was current at a time, or the earliest if that is later.
     *
     * @param readable whether to pass over versions that the log can no longer rebuild
     */
    Moment versionAt(Snapshot latest, long millis, boolean readable) throws IOException {
        SnapshotImpl snapshot = (SnapshotImpl) latest.kernel();
        DeltaHistoryManager.Commit commit = call(() -> DeltaHistoryManager.getActiveCommitAtTimestamp(
                engine, snapshot, snapshot.getLogPath(), millis, readable, true, true, List.of()));
        return new Moment(Math.min(commit.getVersion(), latest.version()), commit.getTimestamp());
    }

    /** In order by path. */
    List<DataFile> files(io.delta.kernel.Snapshot snapshot) throws IOException {
        return call(() -> {
            List<DataFile> files = new ArrayList<>();
            try (CloseableIterator<FilteredColumnarBatch> batches =
                    ((ScanImpl) snapshot.getScanBuilder().build()).getScanFiles(engine, true)) {
                while (batches.hasNext()) {
                    for (Row row : batches.next().getRows().toInMemoryList()) {
                        files.add(file(row.getStruct(row.getSchema().indexOf("add"))));
                    }
                }
            }
            files.sort(Comparator.comparing(DataFile::path));
            return files;
        });
    }

    /** Shows the commits of some versions, both ends included, one at a time. */
    void readCommits(long first, long last, Consumer<Commit> reader) throws IOException {
        call(() -> {
            try (CloseableIterator<CommitActions> commits = TableManager.loadCommitRange(
                            root.toString(), CommitBoundary.atVersion(first))
                    .withEndBoundary(CommitBoundary.atVersion(last))
                    .build(engine)
                    .getCommitActions(engine, Set.of(DeltaAction.ADD, DeltaAction.REMOVE, DeltaAction.CDC))) {
                while (commits.hasNext()) {
                    reader.accept(commit(commits.next()));
                }
            }
            return last;
        });
    }

    private Commit commit(CommitActions actions) throws IOException {
        List<DataFile> added = new ArrayList<>();
        List<DataFile> newRows = new ArrayList<>();
        List<RemoveFile> removals = new ArrayList<>();
        List<Path> changeFiles = new ArrayList<>();
        try (CloseableIterator<ColumnarBatch> batches = actions.getActions()) {
            while (batches.hasNext()) {
                for (Row row : batches.next().getRows().toInMemoryList()) {
                    action(row, DeltaAction.ADD).ifPresent(add -> {
                        DataFile file = file(add);
                        added.add(file);
                        if (new AddFile(add).getDataChange()) {
                            newRows.add(file);
                        }
                    });
                    action(row, DeltaAction.REMOVE).map(RemoveFile::new).ifPresent(removals::add);
                    action(row, DeltaAction.CDC)
                            .ifPresent(cdc -> changeFiles.add(DataFile.locate(
                                    root, cdc.getString(cdc.getSchema().indexOf("path")))));
                }
            }
        }
        List<Path> removed = new ArrayList<>();
        for (RemoveFile remove : removals) {
            Path file = DataFile.locate(root, remove.getPath());
            removed.add(file);
            remove.getDeletionVector()
                    .ifPresent(
                            vector -> removed.add(new Path(deleted(vector, file).file())));
        }
        boolean changesData = !newRows.isEmpty() || removals.stream().anyMatch(RemoveFile::getDataChange);
        return new Commit(
                actions.getVersion(), actions.getTimestamp(), added, newRows, removed, changeFiles, changesData);
    }

    private static Optional<Row> action(Row row, DeltaAction kind) {
        int column = row.getSchema().indexOf(kind.colName);
        return row.isNullAt(column) ? Optional.empty() : Optional.of(row.getStruct(column));
    }

    private DataFile file(Row action) {
        AddFile add = new AddFile(action);
        Path location = DataFile.locate(root, add.getPath());
        return new DataFile(
                add.getPath(),
                location,
                VectorUtils.<String, @Nullable String>toJavaMap(add.getPartitionValues()),
                add.getSize(),
                add.getModificationTime(),
                add.getStatsJson().orElse(null),
                add.getTags().map(VectorUtils::<String, String>toJavaMap).orElse(Map.of()),
                add.getDeletionVector().map(vector -> deleted(vector, location)).orElse(null),
                action);
    }

    private DeletionVector deleted(DeletionVectorDescriptor vector, Path dataFile) {
        return new DeletionVector(
                vector.getUniqueId(),
                (vector.isInline() ? dataFile : new Path(vector.getAbsolutePath(root.toString()))).toUri(),
                vector.getOffset().orElse(0),
                vector.getSizeInBytes(),
                vector.isInline() ? vector.inlineData() : null,
                vector.getCardinality());
    }

    /** Kernel reports a damaged log by any runtime exception, and wraps those of the file system. */
    <R> R call(Call<R> call) throws IOException {
        try {
            return call.make();
        } catch (MillraceException ours) {
            throw ours;
        } catch (UnsupportedTableFeatureException e) {
            throw Features.unsupported(root, "use", e.getUnsupportedFeatures());
        } catch (UnsupportedProtocolVersionException e) {
            throw Features.unsupported(root, "use", List.of("minReaderVersion " + e.getMinReaderVersion()));
        } catch (RuntimeException e) {
            Throwable innermost = e;
            for (; innermost.getCause() != null; innermost = innermost.getCause()) {
                // Jackson's failures to parse are IOExceptions too.
                if (innermost.getCause() instanceof IOException io
                        && !io.getClass().getName().contains("jackson")) {
                    throw io;
                }
            }
            String problem =
                    String.valueOf(innermost.getMessage()).lines().findFirst().orElse("");
            if (problem.contains("catalogManaged")) {
                throw Features.unsupported(root, "use", List.of("catalogManaged"));
            }
            throw new MillraceException(
                    ErrorCode.CORRUPT_FILE,
                    "The log of the Delta table " + root + " cannot be used (" + problem + "). Restore "
                            + DeltaFolder.LOG + ", or read another version.",
                    e);
        }
    }
}
