package io.millrace.formats;

import io.millrace.core.ConfirmsListings;
import io.millrace.core.ErrorCode;
import io.millrace.core.HadoopPaths;
import io.millrace.core.MillraceException;
import io.millrace.formats.cache.FileIdentity;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.GlobFilter;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.jspecify.annotations.Nullable;

/** Finds the data files behind one path, and refuses folders whose files alone do not make the table. */
final class InputListing {
    /** Folders that mark a table whose log says which files count, with the format's name. */
    private static final Map<String, String> TABLE_LOGS = Map.of("_delta_log", "Delta", ".hoodie", "Hudi");

    private static final Pattern TRANSACTION_FOLDER =
            Pattern.compile("(base_\\d{7}|(delete_)?delta_\\d{7}_\\d{7})(_v?\\d+)*");
    /** With column mapping, Delta spreads files over folders with random names of this length. */
    private static final int DELTA_PREFIX_LENGTH = 2;

    private static final String SUCCESS = "_SUCCESS";

    /** @param partition the names of the {@code k=v} folders that lead to it from the path given, outermost first */
    record Entry(FileStatus status, List<String> partition) {}

    /** A folder that was listed, and its visible entries. */
    record Folder(Entry entry, List<Entry> children) {}

    /**
     * What is behind a path, and the way there.
     *
     * @param files at least one, in order by name within each folder
     */
    record Found(String text, boolean requiresSuccess, List<Entry> roots, List<Folder> folders, List<Entry> files) {}

    private final FileSystem fileSystem;
    private final boolean requiresSuccess;
    private final FileLimit limit;
    private final List<Entry> roots = new ArrayList<>();
    private final Set<Path> searchedForLogs = new HashSet<>();
    private final Set<Path> searchedForMarker = new HashSet<>();

    private InputListing(FileSystem fileSystem, boolean requiresSuccess, FileLimit limit) {
        this.fileSystem = fileSystem;
        this.requiresSuccess = requiresSuccess;
        this.limit = limit;
    }

    static Found list(Configuration conf, String text, boolean requiresSuccess, FileLimit limit) throws IOException {
        InputListing listing = withRoots(conf, text, requiresSuccess, limit);
        List<Folder> folders = new ArrayList<>();
        List<Entry> files = listing.descend(folders);
        if (files.isEmpty()) {
            throw new MillraceException(
                    ErrorCode.PATH_NOT_FOUND,
                    text + " holds no data files. Names that start with _ or . are skipped. Check the path, and that"
                            + " whatever writes it has finished.");
        }
        return new Found(text, requiresSuccess, listing.roots, folders, files);
    }

    /** Whether listing again would find the same. The folders are known, so all levels are asked at once. */
    static boolean stillHolds(Configuration conf, Found earlier, FileLimit limit) throws IOException {
        InputListing listing = withRoots(conf, earlier.text(), earlier.requiresSuccess(), limit);
        AtomicBoolean changed = new AtomicBoolean(!areSame(earlier.roots(), listing.roots));
        Parallel.map(
                earlier.folders(),
                Parallel.threadsAt(earlier.files().get(0).status().getPath()),
                folder -> {
                    if (!changed.get() && !listing.stillHolds(folder)) {
                        changed.set(true);
                    }
                    return folder;
                });
        return !changed.get();
    }

    private boolean stillHolds(Folder folder) {
        List<FileStatus> earlier = folder.children().stream().map(Entry::status).toList();
        try {
            if (fileSystem instanceof ConfirmsListings quick
                    && quick.stillLists(folder.entry().status().getPath(), InputListing::mayMatter, earlier)) {
                earlier.forEach(limit::count);
                return true;
            }
            return areSame(folder.children(), children(folder.entry()));
        } catch (IOException | MillraceException perhapsRemoved) {
            // If the folder is still part of the table, a new listing meets the same failure.
            return false;
        }
    }

    private static boolean mayMatter(String name) {
        return !PartitionNames.isHidden(name) || PartitionNames.isPartition(name) || TABLE_LOGS.containsKey(name);
    }

    private static boolean areSame(List<Entry> earlier, List<Entry> now) {
        boolean same = earlier.size() == now.size();
        for (int entry = 0; same && entry < now.size(); entry++) {
            FileStatus was = earlier.get(entry).status();
            FileStatus is = now.get(entry).status();
            same = was.isDirectory() == is.isDirectory()
                    && (was.isDirectory() ? was.getPath().equals(is.getPath()) : FileIdentity.isSame(was, is));
        }
        return same;
    }

    private static InputListing withRoots(Configuration conf, String text, boolean requiresSuccess, FileLimit limit)
            throws IOException {
        Path path = parse(text);
        InputListing listing = new InputListing(HadoopPaths.fileSystem(path, conf), requiresSuccess, limit);
        boolean found = listing.addExisting(path) || listing.addMatches(listing.fileSystem.makeQualified(path));
        if (!found) {
            throw new MillraceException(
                    ErrorCode.PATH_NOT_FOUND,
                    "Nothing is at " + text + " on " + listing.fileSystem.getUri() + ". Check the path.");
        }
        return listing;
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
        if (status.isDirectory() && PartitionNames.isPartition(status.getPath().getName())) {
            refuseEnclosingTable(status.getPath());
        } else if (status.isDirectory()
                && !status.getPath().isRoot()
                && status.getPath().getName().length() == DELTA_PREFIX_LENGTH) {
            refuseEnclosingTable(status.getPath().getParent());
        }
        addRoot(status, List.of());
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
        if (match.isFile() && PartitionNames.isHidden(match)) {
            return;
        }
        List<String> partition = new ArrayList<>();
        for (Path folder = folderOf(match); folder.depth() > fixedDepth; folder = folder.getParent()) {
            if (PartitionNames.isPartition(folder.getName())) {
                partition.add(0, folder.getName());
            } else if (PartitionNames.isHidden(folder.getName())) {
                return;
            }
        }
        // A table's log lies above its partitions, so these need not be asked one by one.
        Path enclosing = match.getPath().getParent();
        while (PartitionNames.isPartition(enclosing.getName())) {
            enclosing = enclosing.getParent();
        }
        refuseEnclosingTable(enclosing);
        addRoot(match, partition);
    }

    private void addRoot(FileStatus status, List<String> partition) throws IOException {
        Path folder = folderOf(status);
        refuseTransactions(folder);
        if (requiresSuccess && searchedForMarker.add(folder) && !fileSystem.exists(new Path(folder, SUCCESS))) {
            throw new MillraceException(
                    ErrorCode.PATH_NOT_FOUND,
                    folder + " has no " + SUCCESS + ", so it may be incomplete. Wait for whatever writes it, or leave"
                            + " out --require-success.");
        }
        limit.count(status);
        roots.add(new Entry(status, partition));
    }

    private static Path folderOf(FileStatus status) {
        return status.isDirectory() ? status.getPath() : status.getPath().getParent();
    }

    /** Replaces folders by their content, a level at a time, with one call for each folder. */
    private List<Entry> descend(List<Folder> listed) throws IOException {
        List<Entry> entries = roots;
        while (true) {
            List<Entry> folders = entries.stream()
                    .filter(entry -> entry.status().isDirectory())
                    .toList();
            if (folders.isEmpty()) {
                return entries;
            }
            int threads = Parallel.threadsFor(List.of(folders.get(0).status()));
            List<Folder> level = Parallel.map(folders, threads, folder -> new Folder(folder, children(folder)));
            listed.addAll(level);
            Iterator<Folder> contents = level.iterator();
            List<Entry> deeper = new ArrayList<>();
            for (Entry entry : entries) {
                deeper.addAll(entry.status().isDirectory() ? contents.next().children() : List.of(entry));
            }
            entries = deeper;
        }
    }

    private List<Entry> children(Entry folder) throws IOException {
        // HDFS and object stores give a page at a time, so a folder that is too large is never held whole.
        RemoteIterator<FileStatus> children =
                fileSystem.listStatusIterator(folder.status().getPath());
        List<Entry> visible = new ArrayList<>();
        while (children.hasNext()) {
            FileStatus child = children.next();
            String name = child.getPath().getName();
            String format = TABLE_LOGS.get(name);
            if (format != null) {
                throw loggedTable(folder.status().getPath(), format);
            }
            if (PartitionNames.isHidden(child)) {
                continue;
            }
            List<String> partition = folder.partition();
            if (child.isDirectory() && PartitionNames.isPartition(name)) {
                partition = new ArrayList<>(partition);
                partition.add(name);
            } else if (child.isDirectory()) {
                refuseTransactions(child.getPath());
            }
            limit.count(child);
            visible.add(new Entry(child, partition));
        }
        visible.sort(Comparator.comparing(Entry::status));
        return visible;
    }

    /** Looks for a log in a folder and, while that is a partition, in the folders above. */
    private void refuseEnclosingTable(Path folder) throws IOException {
        if (!searchedForLogs.add(folder)) {
            return;
        }
        for (Map.Entry<String, String> log : TABLE_LOGS.entrySet()) {
            if (fileSystem.exists(new Path(folder, log.getKey()))) {
                throw loggedTable(folder, log.getValue());
            }
        }
        if (PartitionNames.isPartition(folder.getName())) {
            refuseEnclosingTable(folder.getParent());
        }
    }

    private static void refuseTransactions(Path folder) {
        if (TRANSACTION_FOLDER.matcher(folder.getName()).matches()) {
            throw loggedTable(folder.getParent(), "Hive transactional (ACID)");
        }
    }

    private static MillraceException loggedTable(Path folder, String format) {
        return new MillraceException(
                ErrorCode.UNSUPPORTED_FILE,
                folder + " is a " + format + " table, whose files may hold rows that were deleted or replaced."
                        + (format.equals("Delta")
                                ? " Name that folder alone as the input, without --input-format, and choose rows with --where."
                                : " Export it to plain Parquet first."));
    }
}
