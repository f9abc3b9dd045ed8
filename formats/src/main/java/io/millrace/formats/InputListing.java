package io.millrace.formats;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.GlobFilter;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Finds the data files behind one path, and refuses folders whose files alone do not make the table. */
final class InputListing {
    /** Folders that mark a table whose log says which files count, with the format's name. */
    private static final Map<String, String> TABLE_LOGS = Map.of("_delta_log", "Delta", ".hoodie", "Hudi");

    private final FileSystem fileSystem;
    private final List<FileStatus> files = new ArrayList<>();
    private final Set<Path> checkedFolders = new HashSet<>();

    private InputListing(FileSystem fileSystem) {
        this.fileSystem = fileSystem;
    }

    /** At least one file, in order by name within each folder. */
    static List<FileStatus> list(Configuration conf, String text) throws IOException {
        Path path = parse(text);
        InputListing listing = new InputListing(path.getFileSystem(conf));
        boolean found = listing.addExisting(path) || listing.addMatches(listing.fileSystem.makeQualified(path));
        if (!found) {
            throw new MillraceException(
                    ErrorCode.PATH_NOT_FOUND,
                    "Nothing is at " + text + " on " + listing.fileSystem.getUri() + ". Check the path.");
        }
        if (listing.files.isEmpty()) {
            throw new MillraceException(
                    ErrorCode.PATH_NOT_FOUND,
                    text + " holds no data files. Names that start with _ or . are skipped. Check the path, and that"
                            + " whatever writes it has finished.");
        }
        return listing.files;
    }

    private static Path parse(String text) {
        try {
            return new Path(text);
        } catch (IllegalArgumentException e) {
            throw new MillraceException(
                    ErrorCode.PATH_NOT_FOUND,
                    "\"" + text + "\" is not a path (" + e.getMessage() + "). Check its spelling.",
                    e);
        }
    }

    private boolean addExisting(Path path) throws IOException {
        FileStatus status;
        try {
            status = fileSystem.getFileStatus(path);
        } catch (FileNotFoundException e) {
            return false;
        }
        if (isPartition(status)) {
            refuseEnclosingTable(status.getPath());
        }
        add(status);
        return true;
    }

    private boolean addMatches(Path glob) throws IOException {
        Path fixedPart = glob;
        for (Path step = glob; !step.isRoot(); step = step.getParent()) {
            if (step.getName().chars().anyMatch(letter -> "*?[{".indexOf(letter) >= 0)) {
                fixedPart = step.getParent();
            }
        }
        FileStatus[] matches = fixedPart.equals(glob) || !isWellFormed(glob) ? null : expand(glob);
        if (matches == null) {
            return false;
        }
        Arrays.sort(matches);
        for (FileStatus match : matches) {
            addMatch(match, fixedPart.depth());
        }
        return matches.length > 0;
    }

    /** Asked beforehand, because Hadoop reports a bad pattern just as it does a failing file system. */
    private static boolean isWellFormed(Path glob) {
        try {
            return new GlobFilter(glob.toUri().getPath()).hasPattern();
        } catch (IOException malformed) {
            return false;
        }
    }

    private FileStatus @Nullable [] expand(Path glob) throws IOException {
        try {
            return fileSystem.globStatus(glob);
        } catch (IllegalArgumentException e) {
            throw new MillraceException(
                    ErrorCode.PATH_NOT_FOUND,
                    "Cannot match " + glob + " (" + e.getMessage() + "). Name the folder or the files instead.",
                    e);
        }
    }

    /** What a wildcard chose obeys the same rules as what is found in a folder. */
    private void addMatch(FileStatus match, int fixedDepth) throws IOException {
        Path innermostFolder =
                match.isDirectory() ? match.getPath() : match.getPath().getParent();
        if (match.isFile() && isHidden(match.getPath().getName())) {
            return;
        }
        Path partition = null;
        for (Path folder = innermostFolder; folder.depth() > fixedDepth; folder = folder.getParent()) {
            if (isPartitionName(folder.getName())) {
                partition = folder;
            } else if (isHidden(folder.getName())) {
                return;
            }
        }
        refuseEnclosingTable(match.getPath().getParent());
        if (partition != null) {
            throw partitioned(partition);
        }
        add(match);
    }

    private void add(FileStatus status) throws IOException {
        if (!status.isDirectory()) {
            files.add(status);
            return;
        }
        FileStatus[] children = fileSystem.listStatus(status.getPath());
        Arrays.sort(children);
        for (FileStatus child : children) {
            String format = TABLE_LOGS.get(child.getPath().getName());
            if (format != null) {
                throw loggedTable(status.getPath(), format);
            }
        }
        for (FileStatus child : children) {
            if (isPartition(child)) {
                throw partitioned(child.getPath());
            }
            if (!isHidden(child.getPath().getName())) {
                add(child);
            }
        }
    }

    /** Looks for a log in a folder and, while that is a partition, in the folders above. */
    private void refuseEnclosingTable(Path folder) throws IOException {
        if (!checkedFolders.add(folder)) {
            return;
        }
        for (Map.Entry<String, String> log : TABLE_LOGS.entrySet()) {
            if (fileSystem.exists(new Path(folder, log.getKey()))) {
                throw loggedTable(folder, log.getValue());
            }
        }
        if (isPartitionName(folder.getName())) {
            refuseEnclosingTable(folder.getParent());
        }
    }

    private static boolean isHidden(String name) {
        return name.startsWith("_") || name.startsWith(".") || name.endsWith("._COPYING_");
    }

    private static boolean isPartition(FileStatus status) {
        return status.isDirectory() && isPartitionName(status.getPath().getName());
    }

    private static boolean isPartitionName(String name) {
        return name.indexOf('=') > 0 && !name.startsWith(".");
    }

    private static MillraceException loggedTable(Path folder, String format) {
        return new MillraceException(
                ErrorCode.UNSUPPORTED_FILE,
                folder + " is a " + format + " table, whose files may hold rows that were deleted or replaced."
                        + " Export it to plain Parquet first.");
    }

    private static MillraceException partitioned(Path folder) {
        return new MillraceException(
                ErrorCode.UNSUPPORTED_FILE,
                folder + " is a Hive-style partition folder, and the column in its name cannot be read. To read the"
                        + " files without that column, name the innermost partition folders themselves.");
    }
}
