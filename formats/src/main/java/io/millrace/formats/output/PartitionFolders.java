package io.millrace.formats.output;

import io.millrace.formats.Parallel;
import io.millrace.formats.PartitionNames;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** Lists a tree of partition folders, a level at a time. */
final class PartitionFolders {
    /** Is shown every entry, with its path below the root and the number of folders between the two. */
    interface Inspector {
        void inspect(FileStatus entry, String name, int level);
    }

    private PartitionFolders() {}

    /** The entries of each visible folder at the given depth, in order by its path below the root. */
    static Map<String, List<FileStatus>> list(Store store, Path root, int depth, Inspector inspector)
            throws IOException {
        List<String> folders = List.of("");
        Map<String, List<FileStatus>> partitions = new TreeMap<>();
        for (int level = 0; level <= depth; level++) {
            List<List<FileStatus>> contents =
                    Parallel.map(folders, Parallel.WAITING_THREADS, name -> store.list(RealPaths.child(root, name)));
            List<String> deeper = new ArrayList<>();
            for (int i = 0; i < folders.size(); i++) {
                for (FileStatus entry : contents.get(i)) {
                    String name = (level == 0 ? "" : folders.get(i) + "/")
                            + entry.getPath().getName();
                    inspector.inspect(entry, name, level);
                    if (entry.isDirectory() && !PartitionNames.isHidden(entry)) {
                        deeper.add(name);
                    }
                }
                if (level == depth) {
                    partitions.put(folders.get(i), contents.get(i));
                }
            }
            folders = deeper;
        }
        return partitions;
    }
}
