package io.millrace.formats.delta;

import static java.util.Objects.requireNonNull;

import io.delta.kernel.Operation;
import io.delta.kernel.commit.CommitFailedException;
import io.delta.kernel.commit.CommitMetadata;
import io.delta.kernel.commit.CommitResponse;
import io.delta.kernel.commit.Committer;
import io.delta.kernel.data.Row;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.exceptions.MaxCommitRetryLimitReachedException;
import io.delta.kernel.internal.SnapshotImpl;
import io.delta.kernel.internal.TransactionImpl;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.CommitInfo;
import io.delta.kernel.internal.actions.SetTransaction;
import io.delta.kernel.internal.actions.SingleAction;
import io.delta.kernel.internal.commit.DefaultFileSystemManagedTableOnlyCommitter;
import io.delta.kernel.internal.data.GenericRow;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.utils.CloseableIterable;
import io.delta.kernel.utils.CloseableIterator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One try to commit the version after a given one. Kernel's public builders can neither remove files nor add a column,
 * and its retries check only blind appends, so this sets up the transaction itself and lets it try once.
 */
final class KernelTransaction implements Committer {
    private final Change change;

    private KernelTransaction(Change change) {
        this.change = change;
    }

    /** False if another writer has taken the version. After an exception, the commit may or may not have happened. */
    static boolean tryCommit(DeltaLog log, @Nullable Snapshot base, Change change) throws IOException {
        long now = System.currentTimeMillis();
        TableDefinition definition = change.definition();
        boolean upgrades = base == null
                || (change.redefines()
                        && !definition.protocol().equals(base.definition().protocol()));
        TransactionImpl transaction = new TransactionImpl(
                base == null,
                new io.delta.kernel.internal.fs.Path(log.root().toString()),
                Optional.ofNullable(base).map(version -> (SnapshotImpl) version.kernel()),
                "Millrace",
                Operation.WRITE,
                upgrades ? Optional.of(definition.protocol()) : Optional.empty(),
                change.redefines() ? Optional.of(definition.metadata()) : Optional.empty(),
                new KernelTransaction(change),
                Optional.ofNullable(change.runKey())
                        .map(key ->
                                new SetTransaction(Change.applicationOf(key), key.argumentsDigest(), Optional.of(now))),
                Optional.empty(),
                Optional.of(0),
                0,
                () -> now);
        return log.call(() -> {
            try {
                transaction.commit(
                        log.engine(),
                        CloseableIterable.inMemoryIterable(
                                Utils.toCloseableIterator(actions(change, now).iterator())));
                return true;
            } catch (MaxCommitRetryLimitReachedException failure) {
                if (failure.getCause() instanceof CommitFailedException cause && cause.isConflict()) {
                    return false;
                }
                throw failure;
            }
        });
    }

    private static List<Row> actions(Change change, long now) {
        boolean changesData = change.kind() != Change.Kind.REARRANGEMENT;
        List<Row> actions = new ArrayList<>();
        for (DataFile file : change.removed()) {
            Row remove = new AddFile(requireNonNull(file.action())).toRemoveFileRow(changesData, Optional.of(now));
            actions.add(SingleAction.createRemoveFileSingleAction(remove));
        }
        for (DataFile file : change.added()) {
            Map<String, Object> fields = new HashMap<>(Map.of(
                    "path", file.path(),
                    "partitionValues", VectorUtils.stringStringMapValue(file.partitionValues()),
                    "size", file.size(),
                    "modificationTime", file.modifiedMillis(),
                    "dataChange", changesData,
                    "stats", requireNonNull(file.statistics())));
            if (!file.tags().isEmpty()) {
                fields.put("tags", VectorUtils.stringStringMapValue(file.tags()));
            }
            Map<Integer, Object> row = new HashMap<>();
            fields.forEach((name, value) -> row.put(AddFile.FULL_SCHEMA.indexOf(name), value));
            actions.add(SingleAction.createAddFileSingleAction(new GenericRow(AddFile.FULL_SCHEMA, row)));
        }
        return actions;
    }

    /** Kernel calls every commit a plain write, which Spark would take for a conflict where there is none. */
    @Override
    public CommitResponse commit(Engine engine, CloseableIterator<Row> actions, CommitMetadata commit)
            throws CommitFailedException {
        CommitInfo plain = commit.getCommitInfo();
        CommitInfo labelled = new CommitInfo(
                plain.getInCommitTimestamp(),
                plain.getTimestamp(),
                plain.getEngineInfo(),
                Optional.of(change.operation()),
                change.parameters(),
                Optional.of(change.kind() == Change.Kind.BLIND_APPEND),
                plain.getTxnId(),
                Map.of(
                        "numAddedFiles", Integer.toString(change.added().size()),
                        "numRemovedFiles", Integer.toString(change.removed().size())));
        return DefaultFileSystemManagedTableOnlyCommitter.INSTANCE.commit(
                engine,
                actions.map(action -> action.isNullAt(SingleAction.COMMIT_INFO_ORDINAL)
                        ? action
                        : SingleAction.createCommitInfoSingleAction(labelled.toRow())),
                commit);
    }
}
