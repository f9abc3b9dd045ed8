package io.millrace.formats;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.hdfs.client.HdfsDataInputStream;
import org.apache.hadoop.hdfs.protocol.HdfsPathHandle;

/** Shortcuts on HDFS, where calls to the NameNode are most of what a small file costs. Elsewhere they give nothing. */
public final class FewerHdfsCalls {
    /** One call costs about as much as this many entries of a listing. */
    private static final int ENTRIES_PER_CALL = 10;

    private FewerHdfsCalls() {}

    /** A subclass may have a mount table, which a handle would bypass. */
    private static boolean applyTo(FileSystem fs) {
        return fs.getClass().getName().equals("org.apache.hadoop.hdfs.DistributedFileSystem");
    }

    /** Checks the file and opens it in one call. Absent if it may have changed, which the caller must then look into. */
    public static Optional<FSDataInputStream> openUnchanged(FileSystem fs, FileVersion file) throws IOException {
        if (!applyTo(fs)) {
            return Optional.empty();
        }
        FSDataInputStream stream;
        try {
            stream = fs.open(new HdfsPathHandle(
                    file.path().toUri().getPath(), Optional.empty(), Optional.of(file.modifiedMillis())));
        } catch (IOException changedOrGone) {
            return Optional.empty();
        }
        if (stream instanceof HdfsDataInputStream hdfs && hdfs.getVisibleLength() == file.length()) {
            return Optional.of(stream);
        }
        stream.close();
        return Optional.empty();
    }

    /** The blocks of those of a folder's files that a listing reaches before asking for each would have been quicker. */
    static Map<Path, BlockLocation[]> blocksByListing(FileSystem fs, Path folder, Set<Path> files) throws IOException {
        Map<Path, BlockLocation[]> blocks = new HashMap<>();
        if (applyTo(fs)) {
            RemoteIterator<LocatedFileStatus> entries = fs.listLocatedStatus(folder);
            long left = (long) ENTRIES_PER_CALL * files.size();
            while (left-- > 0 && blocks.size() < files.size() && entries.hasNext()) {
                LocatedFileStatus entry = entries.next();
                if (entry.isFile() && files.contains(entry.getPath())) {
                    blocks.put(entry.getPath(), entry.getBlockLocations());
                }
            }
        }
        return blocks;
    }
}
