package io.millrace.formats.output;

import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.core.HadoopPaths;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** The reasons to refuse an output. Nothing here changes a file. */
final class OutputGuards {
    private final Configuration conf;
    private final Store store;
    private final OutputTarget target;
    private final Path folder;
    private final List<Field> partitionFields;
    private final Schema fileSchema;
    private final KeptData kept;

    /** {@code folder} is the target's path, resolved. */
    OutputGuards(Configuration conf, Store store, OutputTarget target, Path folder, Schema result) {
        this.conf = conf;
        this.store = store;
        this.target = target;
        this.folder = folder;
        List<Integer> partitionColumns = target.partitionColumns(result);
        partitionFields = result.select(partitionColumns).fields();
        fileSchema = result.select(PartitionedSink.dataColumns(result, partitionColumns));
        kept = new KeptData(conf, target, fileSchema);
    }

    List<Field> partitionFields() {
        return partitionFields;
    }

    Schema fileSchema() {
        return fileSchema;
    }

    /** What is wrong with the place itself, whatever it holds. */
    void checkPlace(List<Path> inputs) throws IOException {
        if (folder.isRoot()) {
            throw target.unsafe("is the root of its file system. Name a folder below it.");
        }
        if (folder.getName().endsWith("=")) {
            throw target.unsafe("names a partition without a value. Check that the variable in the path is set.");
        }
        if (target.mode() != OutputMode.ERROR && !store.renamesAtomically()) {
            throw target.unsafe(
                    "is on a store (" + folder.toUri().getScheme() + ") that is not known to rename atomically, so"
                            + " a failure while replacing or appending could lose data. Write to a new folder, without --mode.");
        }
        for (Path input : inputs) {
            for (Path match : RealPaths.matches(conf, input)) {
                checkApartFrom(input, match);
            }
        }
        if (target.mode() == OutputMode.OVERWRITE) {
            FileSystem fs = HadoopPaths.fileSystem(folder, conf);
            for (Path own : List.of(fs.getHomeDirectory(), fs.getWorkingDirectory())) {
                if (store.exists(folder) && RealPaths.holds(conf, folder, RealPaths.resolve(conf, own))) {
                    throw target.unsafe(
                            "is or holds your home or working folder, which is never replaced. Name another folder.");
                }
            }
        }
    }

    private void checkApartFrom(Path input, Path match) throws IOException {
        boolean holdsInput = RealPaths.holds(conf, folder, match);
        boolean insideInput = RealPaths.holds(conf, match, folder);
        if (holdsInput || insideInput) {
            String relation = !insideInput ? "holds" : holdsInput ? "is" : "lies inside";
            throw target.unsafe(relation + " the input " + input + ". Write to a folder apart from the inputs.");
        }
        if (target.mode() != OutputMode.ERROR) {
            for (Path linked : RealPaths.linkedFrom(match)) {
                checkLinkApartFrom(input, linked);
            }
        }
    }

    private void checkLinkApartFrom(Path input, Path linked) throws IOException {
        if (RealPaths.holds(conf, folder, linked) || RealPaths.holds(conf, linked, folder)) {
            throw target.unsafe("overlaps " + linked + ", which the input " + input
                    + " links to. Write to a folder apart from the inputs.");
        }
    }

    /** Whether the result may join or replace what is there now. */
    OutputContent checkContent() throws IOException {
        OutputContent content = new OutputContent(
                store, target, folder, partitionFields.stream().map(Field::name).toList());
        if (target.keepsData()) {
            kept.check(content.data());
        }
        return content;
    }

    void checkRows(OutputContent content, long rowsWritten) {
        if (!content.data().isEmpty()
                && rowsWritten == 0
                && target.mode() == OutputMode.OVERWRITE
                && !target.allowEmpty()) {
            throw target.unsafe("holds data, and the result has no rows. Check that the input is complete, or add"
                    + " --allow-empty to "
                    + (target.keepsData() ? "succeed without replacing a partition." : "replace it all the same."));
        }
    }

    /** @param staged the names of the files written, by their partition */
    List<PartitionMoves.Move> planMoves(OutputContent content, Map<String, List<String>> staged) {
        FolderSpellings spellings = new FolderSpellings(
                target, partitionFields, content.partitions().keySet());
        List<PartitionMoves.Move> moves = new ArrayList<>();
        staged.forEach((written, files) -> {
            String partition = spellings.folderOf(written);
            List<FileStatus> existing = content.partitions().get(partition);
            PartitionMoves.Kind kind = PartitionMoves.Kind.NEW;
            if (existing != null && target.mode() == OutputMode.OVERWRITE) {
                content.checkReplaceable(partition);
                kind = PartitionMoves.Kind.REPLACE;
            } else if (existing != null) {
                Staging.checkNamesFree(RealPaths.child(folder, partition), existing, files);
                kind = PartitionMoves.Kind.ADD;
            }
            moves.add(new PartitionMoves.Move(kind, written, partition, files));
        });
        return moves;
    }
}
