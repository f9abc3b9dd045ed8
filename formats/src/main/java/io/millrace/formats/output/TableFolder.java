package io.millrace.formats.output;

import io.millrace.columnar.type.Schema;
import io.millrace.core.HadoopPaths;
import io.millrace.formats.Parallel;
import io.millrace.formats.PartitionNames;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** A folder whose files are moved in one by one, from where a job left them. */
public final class TableFolder {
    /** A file that a job has committed, with the names of the partition folders that it lies in, outermost first. */
    public record Staged(FileStatus status, List<String> folders) {}

    private final Configuration conf;
    private final Path root;
    private final Store store;

    public TableFolder(Configuration conf, Path folder) throws IOException {
        this.conf = conf;
        this.root = HadoopPaths.fileSystem(folder, conf).makeQualified(folder);
        this.store = HadoopStore.of(conf, root);
    }

    public Path root() {
        return root;
    }

    /** Whether two writers can be sure not to take the same name. */
    public boolean renamesAtomically() {
        return store.renamesAtomically();
    }

    /** Whether a path names this folder, perhaps through a link. */
    public boolean is(Path other) throws IOException {
        Path mine = RealPaths.resolve(conf, root);
        Path theirs = RealPaths.resolve(conf, other);
        return RealPaths.holds(conf, mine, theirs) && RealPaths.holds(conf, theirs, mine);
    }

    /** Refuses what is wrong with the place of any output. */
    public void checkPlace(OutputTarget target, List<Path> inputs, Schema result) throws IOException {
        new OutputGuards(conf, store, target, RealPaths.resolve(conf, root), result).checkPlace(inputs);
    }

    public Path child(String name) {
        return RealPaths.child(root, name);
    }

    public @Nullable FileStatus status() throws IOException {
        return store.status(root);
    }

    /** A folder's entries, hidden ones included; none if it is missing. */
    public List<FileStatus> list(Path folder) throws IOException {
        return store.list(folder);
    }

    /** In order by folder and name. */
    public List<Staged> staged(Path jobFolder, int depth) throws IOException {
        store.delete(new Path(jobFolder, "_temporary"));
        List<Staged> files = new ArrayList<>();
        PartitionFolders.list(store, jobFolder, depth, (entry, name, level) -> {})
                .forEach((folders, entries) -> entries.stream()
                        .filter(entry -> entry.isFile() && !PartitionNames.isHidden(entry))
                        .sorted()
                        .forEach(entry -> files.add(
                                new Staged(entry, depth == 0 ? List.of() : List.of(folders.split("/", -1))))));
        return files;
    }

    public void makeFolder(Path folder) throws IOException {
        store.makeFolder(folder);
    }

    /** Moves files to their new paths, making the folders that these need. */
    public void move(Map<Path, Path> files) throws IOException {
        Parallel.change(files.values().stream().map(Path::getParent).distinct().toList(), store::makeFolder);
        Parallel.change(List.copyOf(files.entrySet()), file -> store.rename(file.getKey(), file.getValue()));
    }

    public void delete(List<Path> files) throws IOException {
        Parallel.change(files, store::delete);
    }

    public void deleteIfEmpty(Path folder) throws IOException {
        store.deleteIfEmpty(folder);
    }
}
