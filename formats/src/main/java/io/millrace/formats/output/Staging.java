package io.millrace.formats.output;

import static io.millrace.formats.output.OutputContent.SUCCESS;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.Parallel;
import io.millrace.formats.PartitionNames;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * One run's private folder, and the renames that carry its data to the output.
 *
 * <p>Its content alone tells how far a run came, so {@link #settle()} serves a run's own end and a later run's
 * recovery alike. Every change to the output is a rename into or out of this folder: once a later run has taken the
 * folder away, a run that was only thought dead can do no harm.
 */
final class Staging {
    private final Store store;
    private final Path root;
    private final Path output;

    /** Shows that the folder is the one we made, and not one that a task made again after it was taken away. */
    private final Path seal;

    private final Path data;
    /** The old output, from the first rename of a replacement on. */
    private final Path replaced;
    /** The names of the files being added to the output, one a line. */
    private final Path intent;
    /** Moving this to the output commits the added files. */
    private final Path newMarker;

    private final Path oldMarker;
    /** The moves of partitions that are part of the same commit. */
    private final Path partitionIntent;

    private final PartitionMoves partitions;

    Staging(Store store, Path root, Path output) {
        this.store = store;
        this.root = root;
        this.output = output;
        seal = new Path(root, "seal");
        data = new Path(root, "new/data");
        replaced = new Path(root, "replaced");
        intent = new Path(root, "intent");
        newMarker = new Path(root, "new-marker");
        oldMarker = new Path(root, "old-marker");
        partitionIntent = new Path(root, "partition-intent");
        partitions = new PartitionMoves(store, root, data, output);
    }

    Path data() {
        return data;
    }

    Path scratch() {
        return new Path(root, "scratch");
    }

    void create() throws IOException {
        store.makePrivateFolder(root);
        store.makePrivateFolder(scratch());
        // HDFS gives a folder that it makes implicitly the permissions of its parent, so this one has the usual ones.
        store.makeFolder(data.getParent());
        store.write(seal, "");
    }

    /** Call after the last write and before the first rename, since on HDFS a write makes missing parents again. */
    void checkStillOurs() throws IOException {
        if (!store.exists(seal)) {
            throw new MillraceException(
                    ErrorCode.OUTPUT_BUSY,
                    "The staging folder " + root + " was removed while the job ran, by hand or by another run that"
                            + " found this one silent. Nothing was published to " + output + "; run again.");
        }
    }

    void publish(OutputMode mode) throws IOException {
        boolean outputExists = store.exists(output);
        if (!store.renamesAtomically() || (mode == OutputMode.APPEND && outputExists)) {
            List<String> names = names(store.list(data));
            checkNamesFree(output, store.list(output), names);
            add(names, List.of());
            return;
        }
        store.write(new Path(data, SUCCESS), "");
        checkStillOurs();
        if (mode == OutputMode.OVERWRITE && outputExists) {
            store.rename(output, replaced);
        }
        store.rename(data, output);
    }

    /** Gives each staged partition its marker, and returns the names of their files. */
    Map<String, List<String>> markPartitions(int depth) throws IOException {
        Map<String, List<String>> staged = new TreeMap<>();
        PartitionFolders.list(store, data, depth, (entry, name, level) -> {
                    if (!PartitionNames.isHidden(entry) && entry.isFile() != (level == depth)) {
                        throw new IllegalStateException(name + " is not in a partition of depth " + depth);
                    }
                })
                .forEach((partition, entries) -> staged.put(partition, names(entries)));
        if (staged.isEmpty()) {
            throw new FileNotFoundException("The job left no partition in " + data);
        }
        Parallel.change(
                List.copyOf(staged.keySet()), name -> store.write(RealPaths.child(data, name + "/" + SUCCESS), ""));
        return staged;
    }

    /** @param names of the files that go into the output itself */
    void publishPartitions(List<PartitionMoves.Move> moves, List<String> names) throws IOException {
        if (!moves.isEmpty() || !names.isEmpty()) {
            partitions.prepare(moves);
            store.write(partitionIntent, PartitionMoves.toText(moves));
            add(names, moves);
        }
    }

    static void checkNamesFree(Path folder, List<FileStatus> entries, List<String> names) {
        Set<String> taken = new HashSet<>(names(entries));
        for (String name : names) {
            if (taken.contains(name)) {
                throw new MillraceException(
                        ErrorCode.OUTPUT_EXISTS,
                        "The output " + folder + " already has a file " + name + ". Nothing was added; run again.");
            }
        }
    }

    private void add(List<String> names, List<PartitionMoves.Move> moves) throws IOException {
        store.write(newMarker, "");
        Path draft = new Path(root, "intent-draft");
        store.write(draft, String.join("\n", names));
        checkStillOurs();
        store.rename(draft, intent);

        Path marker = new Path(output, SUCCESS);
        if (store.exists(marker)) {
            store.rename(marker, oldMarker);
        } else {
            store.makeFolder(output);
        }
        for (String name : names) {
            store.rename(RealPaths.child(data, name), RealPaths.child(output, name));
        }
        partitions.apply(moves);
        store.rename(newMarker, marker);
    }

    private static List<String> names(List<FileStatus> entries) {
        List<String> names = new ArrayList<>();
        for (FileStatus entry : entries) {
            String name = entry.getPath().getName();
            if (!name.equals(SUCCESS) && !name.equals("." + SUCCESS + ".crc")) {
                names.add(name);
            }
        }
        return names;
    }

    /** Undoes a publication that stopped before its last rename, then removes this folder. It can be repeated. */
    void settle() throws IOException {
        if (store.exists(replaced)) {
            if (store.exists(data)) {
                restore(store, replaced, output);
            } else {
                store.moveToTrash(replaced);
            }
        }
        if (store.exists(intent) && store.exists(newMarker)) {
            if (store.exists(partitionIntent)) {
                partitions.undo(PartitionMoves.fromText(store.read(partitionIntent)));
            }
            removeAddedFiles();
            // Undoing goes by what this folder holds, so it must not start again once that is partly deleted.
            store.delete(intent);
        } else if (store.exists(intent)) {
            partitions.trashReplaced();
        }
        store.delete(root);
    }

    static void restore(Store store, Path replaced, Path output) throws IOException {
        if (store.exists(output)) {
            throw new MillraceException(
                    ErrorCode.UNSAFE_OUTPUT,
                    "An overwrite of " + output + " was interrupted, and something else has written there since. The"
                            + " earlier data is in " + replaced + ". Move or delete one of the two, then run again.");
        }
        store.rename(replaced, output);
    }

    private void removeAddedFiles() throws IOException {
        Path marker = new Path(output, SUCCESS);
        if (!store.renamesAtomically()) {
            // The last rename may have stopped between its copy and its delete.
            store.delete(marker);
        }
        for (String name : store.read(intent).lines().toList()) {
            store.delete(RealPaths.child(output, name));
        }
        if (!store.renamesAtomically()) {
            store.deleteIfEmpty(output);
        } else if (store.exists(oldMarker) && store.exists(output) && !store.exists(marker)) {
            store.rename(oldMarker, marker);
        }
    }
}
