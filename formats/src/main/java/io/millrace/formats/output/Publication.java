package io.millrace.formats.output;

import io.millrace.columnar.type.Schema;
import io.millrace.formats.PartitionNames;
import io.millrace.formats.write.BatchWriters;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.slf4j.LoggerFactory;

/**
 * One run's way to its output folder: {@link #begin}, let the job write {@link #dataFolder()}, {@link #publish}, and
 * {@link #close()} in any case. A run has the output to itself from beginning to close, unless it adds or replaces
 * partitions: such runs work side by side, and take turns to publish.
 *
 * <p>Whatever step fails, the output ends up as the old data or the new, whole: {@code close} undoes an unfinished
 * publication, and after a crash the next run does. {@code close} may be called from a shutdown hook.
 */
public final class Publication implements Closeable {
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
            Configuration conf, Store store, Path folder, OutputTarget target, OutputGuards guards, String runId) {
        this.conf = conf;
        this.store = store;
        this.folder = folder;
        this.target = target;
        this.guards = guards;
        lock = new OutputLock(store, folder, runId, target.joinsPartitions());
        staging = new Staging(store, lock.ownPath(""), folder);
    }

    /**
     * Makes every refusal that can be known before the work, and changes nothing.
     *
     * @param inputs may be globs
     * @param schema of the result, with its partition columns
     */
    public static void check(Configuration conf, OutputTarget target, List<Path> inputs, Schema schema)
            throws IOException {
        Path folder = RealPaths.resolve(conf, target.path());
        OutputGuards guards = new OutputGuards(conf, HadoopStore.of(conf, folder), target, folder, schema);
        guards.checkPlace(inputs);
        guards.checkContent();
    }

    /** Takes the lock, recovers from crashed runs, makes the checks and creates the staging folder. */
    public static Publication begin(
            Configuration conf, OutputTarget target, List<Path> inputs, Schema schema, String runId)
            throws IOException {
        return begin(conf, target, inputs, schema, runId, UnaryOperator.identity());
    }

    static Publication begin(
            Configuration conf,
            OutputTarget target,
            List<Path> inputs,
            Schema schema,
            String runId,
            UnaryOperator<Store> decorator)
            throws IOException {
        Path folder = RealPaths.resolve(conf, target.path());
        Store store = decorator.apply(HadoopStore.of(conf, folder));
        OutputGuards guards = new OutputGuards(conf, store, target, folder, schema);
        guards.checkPlace(inputs);
        Publication publication = new Publication(conf, store, folder, target, guards, runId);
        if (target.mode() == OutputMode.ERROR
                && store.exists(folder)
                && publication.lock.traces().isEmpty()) {
            // With nothing to recover, the refusal needs no right to write.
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
        recover(lock.acquire());
        guards.checkContent();
        staging.create();
        lock.endTurn();
    }

    private void recover(List<FileStatus> leftovers) throws IOException {
        int adopted = 0;
        for (FileStatus leftover : leftovers) {
            Path path = leftover.getPath();
            if (!leftover.isDirectory()) {
                store.delete(path);
            } else if (!store.renamesAtomically()) {
                new Staging(store, path, folder).settle();
            } else if (store.exists(path)) {
                // Taking the folder away stops its owner, should that only have been stalled.
                Path taken = lock.ownPath(".recovering-" + adopted++);
                store.rename(path, taken);
                new Staging(store, taken, folder).settle();
            }
        }
    }

    /**
     * The job's output folder, which does not exist yet. Tasks commit uniquely named files into it, or into the
     * partition folders below it that {@link PartitionedSink} names.
     */
    public Path dataFolder() {
        return staging.data();
    }

    /** An existing folder for intermediate data, private to the user and removed on close. */
    public Path scratchFolder() {
        return staging.scratch();
    }

    /**
     * Makes the files in {@link #dataFolder()} the output, or part of it, and marks it and each partition written with
     * {@code _SUCCESS}. For a partitioned result without rows the job need write nothing.
     *
     * @return the partitions written, as paths below the output, in order
     */
    public synchronized List<String> publish(long rowsWritten) throws IOException {
        if (published || closed) {
            throw new IllegalStateException("already published or closed: " + folder);
        }
        staging.checkStillOurs();
        int depth = target.partitionBy().size();
        Map<String, List<String>> staged = depth == 0 || rowsWritten == 0 ? Map.of() : staging.markPartitions(depth);
        if (target.joinsPartitions()) {
            recover(lock.acquire());
        }
        // Others may have written there while the job ran.
        OutputContent content = guards.checkContent();
        guards.checkRows(content, rowsWritten);
        boolean joinsData = target.joinsPartitions() && !content.data().isEmpty();
        if (depth > 0 && rowsWritten == 0 && !joinsData) {
            staged = stageSchema();
        }
        List<String> partitions;
        if (target.joinsPartitions() && store.exists(folder)) {
            List<PartitionMoves.Move> moves = guards.planMoves(content, staged);
            staging.publishPartitions(moves);
            partitions = moves.stream().map(PartitionMoves.Move::to).sorted().toList();
        } else {
            staging.publish(target.mode());
            partitions = List.copyOf(staged.keySet());
        }
        published = true;
        try {
            lock.endTurn();
        } catch (IOException failure) {
            // Closing tries again.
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

    /** Removes all that the run has left. Once it has published this never fails, lest a retry add the rows twice. */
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
