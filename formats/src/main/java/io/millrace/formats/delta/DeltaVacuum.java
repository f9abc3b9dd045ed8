package io.millrace.formats.delta;

import io.millrace.core.HadoopPaths;
import io.millrace.formats.Parallel;
import io.millrace.formats.PartitionNames;
import io.millrace.formats.output.Attendant;
import io.millrace.formats.output.TableFolder;
import io.millrace.formats.output.Workspace;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Finds and removes the files of a table that no version within a retention refers to. */
public final class DeltaVacuum {
    /** Readers and writers are trusted to finish within this time. */
    public static final Duration SAFE_RETENTION = Duration.ofDays(7);

    private static final String CHANGE_FEED = "_change_data";

    private final Configuration conf;
    private final DeltaLog log;
    private final TableFolder folder;
    private final long now = System.currentTimeMillis();

    /** Paths below the table, and bare names for files that the log names by another route, which may lead here. */
    private final Set<String> needed = new HashSet<>();

    private final Set<String> neededNames = new HashSet<>();
    private final Set<String> removedByLog = new HashSet<>();

    public DeltaVacuum(Configuration conf, Path table) throws IOException {
        this.conf = conf;
        this.log = new DeltaLog(conf, table);
        this.folder = new TableFolder(conf, table);
    }

    /** Changes nothing. Without a retention it takes the table's own, or seven days if that is longer. */
    public VacuumResult find(@Nullable Duration given) throws IOException {

        Features.checkChange(log.root(), log.latest().definition());
        // In this order, a file's writer is either still seen at work or has committed by the time the log is read.
        List<FileStatus> files = listFiles();
        List<String> workspaces = folder.list(folder.root()).stream()
                .map(entry -> entry.getPath().getName())
                .filter(name -> name.startsWith(TableWriter.WORKSPACE_PREFIX))
                .toList();
        Snapshot latest = log.latest();
        Duration retention = given != null ? given : longer(latest.definition().deletedFileRetention(), SAFE_RETENTION);
        long cutoff = Math.max(0, now - retention.toMillis());
        // Nothing tells another engine's unfinished write from litter, so a short retention does not apply to either.
        long litterCutoff = Math.max(0, now - longer(retention, SAFE_RETENTION).toMillis());
        readLog(latest, cutoff, litterCutoff);
        List<FileStatus> unneeded = new ArrayList<>();
        for (FileStatus file : files) {
            String name = file.getPath().getName();
            String path = below(file.getPath());
            boolean isInFlight = TableWriter.runOf(name)
                    .filter(run -> workspaces.stream().anyMatch(workspace -> workspace.contains(run)))
                    .isPresent();
            boolean isLitter = file.getModificationTime() < litterCutoff && !isInFlight;
            if (!needed.contains(path) && !neededNames.contains(name) && (isLitter || removedByLog.contains(path))) {
                unneeded.add(file);
            }
        }
        return new VacuumResult(
                unneeded.stream().map(FileStatus::getPath).sorted().toList(),
                unneeded.stream().mapToLong(FileStatus::getLen).sum());
    }

    /** Also removes the folders of runs that were killed, and stops their jobs. */
    public void remove(VacuumResult found, Attendant run) throws IOException {
        if (folder.renamesAtomically()) {
            Workspace.open(conf, folder.root(), TableWriter.WORKSPACE_PREFIX, run)
                    .close();
        }
        List<Path> files = new ArrayList<>(found.files());
        if (HadoopPaths.fileSystem(folder.root(), conf) instanceof ChecksumFileSystem checksummed) {
            found.files().forEach(file -> files.add(checksummed.getChecksumFile(file)));
        }
        folder.delete(files);
    }

    private static Duration longer(Duration one, Duration other) {
        return one.compareTo(other) > 0 ? one : other;
    }

    /** A file of any version since the cutoff is in the version that was current then, or was added later. */
    private void readLog(Snapshot latest, long cutoff, long litterCutoff) throws IOException {
        long oldest = log.versionAt(latest, cutoff, true).version();
        (oldest == latest.version() ? latest : log.at(oldest)).files().forEach(this::keep);
        long first = Math.min(log.versionAt(latest, litterCutoff, false).version(), oldest + 1);
        log.readCommits(first, latest.version(), commit -> {
            commit.removed().forEach(file -> removedByLog.add(below(file)));
            commit.changeFiles().forEach(file -> removedByLog.add(below(file)));
            if (commit.version() > oldest) {
                commit.added().forEach(this::keep);
            }
            if (commit.version() > oldest || commit.millis() > cutoff) {
                commit.removed().forEach(this::keep);
                commit.changeFiles().forEach(this::keep);
            }
        });
    }

    private void keep(DataFile file) {
        file.locations().forEach(this::keep);
    }

    private void keep(Path file) {
        String path = below(file);
        if (path.isEmpty()) {
            neededNames.add(file.getName());
        } else {
            needed.add(path);
        }
    }

    /** Empty if the path does not start as the table's does. */
    private String below(Path file) {
        String root = folder.root().toUri().getPath() + "/";
        String path = file.toUri().getPath();
        return path.startsWith(root) ? path.substring(root.length()) : "";
    }

    /** Only what a Delta writer makes, and nothing of another table or behind a link. */
    private List<FileStatus> listFiles() throws IOException {
        List<FileStatus> files = new ArrayList<>();
        List<Path> folders = List.of(folder.root());
        for (boolean isRoot = true; !folders.isEmpty(); isRoot = false) {
            List<Path> deeper = new ArrayList<>();
            for (List<FileStatus> entries : Parallel.map(folders, Parallel.threadsAt(folder.root()), folder::list)) {
                if (!isRoot
                        && entries.stream()
                                .anyMatch(entry -> entry.getPath().getName().equals(DeltaFolder.LOG))) {
                    continue;
                }
                for (FileStatus entry : entries) {
                    String name = entry.getPath().getName();
                    if ((PartitionNames.isHidden(entry) && !name.equals(CHANGE_FEED)) || isLink(entry)) {
                        continue;
                    }
                    if (entry.isDirectory()) {
                        deeper.add(entry.getPath());
                    } else if (name.endsWith(".parquet")
                            || (name.startsWith("deletion_vector_") && name.endsWith(".bin"))) {
                        files.add(entry);
                    }
                }
            }
            folders = deeper;
        }
        return files;
    }

    private static boolean isLink(FileStatus entry) {
        URI uri = entry.getPath().toUri();
        return "file".equals(uri.getScheme())
                ? Files.isSymbolicLink(java.nio.file.Path.of(uri.getPath()))
                : entry.isSymlink();
    }
}
