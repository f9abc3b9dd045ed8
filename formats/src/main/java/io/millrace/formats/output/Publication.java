package io.millrace.formats.output;

import io.millrace.columnar.type.Schema;
import io.millrace.formats.PartitionNames;
import io.millrace.formats.write.BatchWriters;
import java.io.ByteArrayOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.slf4j.LoggerFactory;

/**
 * Publishes a folder of plain files. A run has the output to itself from beginning to close, unless it adds or replaces
 * partitions: such runs work side by side, and take turns to publish.
 *
 * <p>{@code close} undoes an unfinished publication, and after a crash the next run does. {@code close} may be called
 * from a shutdown hook.
 */
final class Publication implements Publisher {
    private final Configuration conf;
    private final Store store;
    private final Path folder;
    private final OutputTarget target;
    private final OutputGuards guards;
    private final OutputLock lock;
    private final Staging staging;
    /** The parents that did not exist, innermost first. */
    private final List<Path> newParents = new ArrayList<>();

    private boolean published;
    private boolean closed;

    private Publication(
            Configuration conf, Store store, Path folder, OutputTarget target, OutputGuards guards, Attendant run) {
        this.conf = conf;
        this.store = store;
        this.folder = folder;
        this.target = target;
        this.guards = guards;
        lock = new OutputLock(store, folder, run, target.joinsPartitions());
        staging = new Staging(store, lock.stagingFolder(), folder);
    }

    /**
     * Makes every refusal that can be known before the work, and changes nothing.
     *
     * @param inputs may be globs
     * @param schema of the result, with its partition columns
     */
    static void check(Configuration conf, OutputTarget target, List<Path> inputs, Schema schema) throws IOException {
        Path folder = RealPaths.resolve(conf, target.path());
        OutputGuards guards = new OutputGuards(conf, HadoopStore.of(conf, folder), target, folder, schema);
        guards.checkPlace(inputs);
        guards.checkContent();
    }

    /** An id in the ledger may belong to a commit that is under way or was broken off, which only the lock can tell. */
    static void checkNotCommitted(Configuration conf, OutputTarget target, Attendant run) throws IOException {
        RunKey key = target.runKey();
        if (key == null) {
            return;
        }
        Path folder = RealPaths.resolve(conf, target.path());
        if (folder.isRoot()) {
            return;
        }
        Store store = HadoopStore.of(conf, folder);
        try (OutputLock lock = new OutputLock(store, folder, run, true)) {
            // A replacement that was broken off has taken the ledger away with the folder.
            if (!lock.isAlone()
                    || new RunLedger(store, folder).digestOf(key.id()).isPresent()) {
                lock.acquire();
                checkLedger(store, folder, target);
            }
        }
    }

    private static void checkLedger(Store store, Path folder, OutputTarget target) throws IOException {
        RunKey key = target.runKey();
        if (key != null) {
            OptionalLong digest = new RunLedger(store, folder).digestOf(key.id());
            if (digest.isPresent()) {
                throw key.committed(target.path(), digest.getAsLong());
            }
        }
    }

    /** Takes the lock, recovers from crashed runs, makes the checks and creates the staging folder. */
    static Publication begin(
            Configuration conf,
            OutputTarget target,
            List<Path> inputs,
            Schema schema,
            Attendant run,
            UnaryOperator<Store> decorator)
            throws IOException {
        Path folder = RealPaths.resolve(conf, target.path());
        Store store = decorator.apply(HadoopStore.of(conf, folder));
        OutputGuards guards = new OutputGuards(conf, store, target, folder, schema);
        guards.checkPlace(inputs);
        Publication publication = new Publication(conf, store, folder, target, guards, run);
        if (target.mode() == OutputMode.ERROR && store.exists(folder) && publication.lock.isAlone()) {
            // With nothing to recover, the refusal needs no right to write.
            checkLedger(store, folder, target);
            guards.checkContent();
        }
        try {
            publication.prepare();
            return publication;
        } catch (IOException | RuntimeException failure) {
            try {
                publication.close();
            } catch (IOException | RuntimeException alsoFailed) {
                failure.addSuppressed(alsoFailed);
            }
            throw failure;
        }
    }

    private void prepare() throws IOException {
        for (Path parent = folder.getParent(); parent != null && !store.exists(parent); parent = parent.getParent()) {
            newParents.add(parent);
        }
        lock.acquire();
        checkLedger(store, folder, target);
        guards.checkContent();
        staging.create();
        lock.endTurn();
    }

    @Override
    public OutputTarget target() {
        return target;
    }

    @Override
    public Path dataFolder() {
        return staging.data();
    }

    @Override
    public Path scratchFolder() {
        return staging.scratch();
    }

    /** Marks the output and each partition written with {@code _SUCCESS}. */
    @Override
    public synchronized List<String> publish(long rowsWritten) throws IOException {
        if (published || closed) {
            throw new IllegalStateException("already published or closed: " + folder);
        }
        staging.checkStillOurs();
        // A losing attempt may have written on for a moment after its job was committed.
        store.delete(new Path(dataFolder(), "_temporary"));
        int depth = target.partitionBy().size();
        Map<String, List<String>> staged = depth == 0 || rowsWritten == 0 ? Map.of() : staging.markPartitions(depth);
        if (target.joinsPartitions()) {
            lock.acquire();
            checkLedger(store, folder, target);
        }
        // Others may have written there while the job ran.
        OutputContent content = guards.checkContent();
        guards.checkRows(content, rowsWritten);
        boolean joinsData = target.joinsPartitions() && !content.data().isEmpty();
        if (depth > 0 && rowsWritten == 0 && !joinsData) {
            staged = stageSchema();
        }
        List<String> partitions;
        // A replacement takes the ids of earlier runs along, so that their late retries still do nothing.
        RunLedger ledger = target.runKey() == null && target.keepsData() ? null : new RunLedger(store, folder);
        if (depth == 0 && !store.exists(dataFolder())) {
            throw new FileNotFoundException("The job left no output in " + dataFolder());
        }
        List<String> ledgerFile = ledger == null ? List.of() : ledger.stage(dataFolder(), target.runKey());
        if (target.joinsPartitions() && store.exists(folder)) {
            List<PartitionMoves.Move> moves = guards.planMoves(content, staged);
            staging.publishPartitions(moves, ledgerFile);
            partitions = moves.stream().map(PartitionMoves.Move::to).sorted().toList();
        } else {
            staging.publish(target.mode());
            partitions = List.copyOf(staged.keySet());
        }
        published = true;
        try {
            if (ledger != null && target.keepsData()) {
                ledger.removeSuperseded();
            }
            lock.endTurn();
        } catch (IOException failure) {
            // Closing ends the turn, and an old ledger does no harm.
        }
        return rowsWritten == 0 ? List.of() : partitions;
    }

    /** A file without rows in the partition for null shows readers every column, and fits any later partition. */
    private Map<String, List<String>> stageSchema() throws IOException {
        String partition = guards.partitionFields().stream()
                .map(column -> PartitionNames.of(column.name(), null))
                .collect(Collectors.joining("/"));
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        BatchWriters.open(content, guards.fileSchema(), target.write(), 0, conf).finish();
        String name = "part-empty-" + UUID.randomUUID() + BatchWriters.suffix(target.write());
        store.delete(dataFolder());
        store.makeFolder(RealPaths.child(dataFolder(), partition));
        store.write(RealPaths.child(dataFolder(), partition + "/" + name), content.toByteArray());
        return staging.markPartitions(target.partitionBy().size());
    }

    @Override
    public synchronized void close() throws IOException {
        if (closed) {
            return;
        }
        closed = true;
        try (lock) {
            staging.settle();
        } catch (IOException failure) {
            if (!published) {
                throw failure;
            }
            LoggerFactory.getLogger(Publication.class)
                    .warn(
                            "{} is published, but its staging folder is left for the next run to remove",
                            folder,
                            failure);
        }
        if (!published) {
            for (Path parent : newParents) {
                store.deleteIfEmpty(parent);
            }
        }
    }
}
