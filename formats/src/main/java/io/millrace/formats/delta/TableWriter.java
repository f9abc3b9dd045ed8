package io.millrace.formats.delta;

import io.millrace.core.Decision;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.output.Attendant;
import io.millrace.formats.output.RunJobs;
import io.millrace.formats.output.TableFolder;
import io.millrace.formats.output.Workspace;
import java.io.Closeable;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * One run's hold on a table: a hidden folder for its jobs, the names of its new files, and its commits. While that
 * folder exists, vacuum leaves the run's files alone.
 */
final class TableWriter implements Closeable {
    static final String WORKSPACE_PREFIX = ".millrace-";

    /** Each try that fails means that another writer has succeeded. */
    private static final int MAX_TRIES = 200;

    private static final Pattern FILE_NAME = Pattern.compile("part-(.+)-\\d{6,}\\..*");

    /** Says what to commit on top of the table as it is now, or throws if nothing is safe. */
    interface Rebase {
        Change onto(@Nullable Snapshot latest) throws IOException;
    }

    private final Configuration conf;
    private final DeltaLog log;
    private final TableFolder folder;
    private final String runId;
    private final Workspace workspace;
    private final boolean isNew;
    private final Map<Path, Path> moves = new LinkedHashMap<>();
    private int files;
    private int jobs;
    private boolean checkpointIsDue;

    TableWriter(Configuration conf, DeltaLog log, Attendant run) throws IOException {
        this.conf = conf;
        this.log = log;
        this.folder = new TableFolder(conf, log.root());
        this.runId = run.id();
        this.isNew = folder.status() == null;
        this.workspace = Workspace.open(conf, folder.root(), WORKSPACE_PREFIX, run);
        folder.makeFolder(scratch());
    }

    static void checkStore(TableFolder folder) {
        if (!folder.renamesAtomically()) {
            throw new MillraceException(
                    ErrorCode.UNSAFE_OUTPUT,
                    "The Delta table " + folder.root() + " is on a store that is not known to rename atomically, so two"
                            + " writers could overwrite each other's commits. Write it on HDFS or local disk.");
        }
    }

    /** The run that made a file, if one of ours did. */
    static Optional<String> runOf(String fileName) {
        Matcher parts = FILE_NAME.matcher(fileName);
        return parts.matches() ? Optional.of(parts.group(1)) : Optional.empty();
    }

    Configuration conf() {
        return conf;
    }

    DeltaLog log() {
        return log;
    }

    TableFolder folder() {
        return folder;
    }

    String runId() {
        return runId;
    }

    Path scratch() {
        return new Path(workspace.path(), "scratch");
    }

    Path newJobFolder() {
        return new Path(workspace.path(), "data-" + jobs++);
    }

    /**
     * Gives a job's file its place in the table, to which the next commit moves it. Names sort in the order of the calls,
     * and those of later runs after those of earlier ones.
     *
     * @return its path as the log spells it
     */
    String place(Path staged, String partition) {
        String number = Integer.toString(files++);
        String name = "part-" + runId + "-" + "0".repeat(Math.max(0, 6 - number.length())) + number
                + staged.getName().substring(staged.getName().indexOf('.'));
        String path = partition.isEmpty() ? name : partition + "/" + name;
        moves.put(staged, folder.child(path));
        return new Path(null, null, path).toUri().getRawPath();
    }

    /** Moves the placed files in and commits them, returning the new version. They are removed if it surely fails. */
    long commit(Rebase rebase) throws IOException {
        List<Path> moved = List.copyOf(moves.values());
        boolean mayHaveCommitted = false;
        try {
            // The log's folder comes first, so that a racing creator does not take these for somebody's plain files.
            folder.makeFolder(folder.child(DeltaFolder.LOG));
            folder.move(moves);
            for (int tries = 0; tries < MAX_TRIES; tries++) {
                Snapshot latest = log.latestIfAny();
                Change change = rebase.onto(latest);
                long version = latest == null ? 0 : latest.version() + 1;
                int interval = change.definition().checkpointInterval();
                mayHaveCommitted = true;
                if (KernelTransaction.tryCommit(log, latest, change)) {
                    checkpointIsDue |= version > 0 && version % interval == 0;
                    return version;
                }
                mayHaveCommitted = false;
            }
            throw conflict("other writers took " + MAX_TRIES + " versions in a row");
        } finally {
            moves.clear();
            if (!mayHaveCommitted) {
                folder.delete(moved);
            }
        }
    }

    MillraceException conflict(String what) {
        return new MillraceException(
                ErrorCode.WRITE_CONFLICT,
                "Nothing was committed to " + folder.root() + ", because " + what
                        + " while this run was at work. Run it again.");
    }

    /** The commit stands whatever happens here, so a failure is only a warning. */
    void checkpointIfDue(RunJobs run) {
        try {
            if (checkpointIsDue && !Thread.currentThread().isInterrupted()) {
                Snapshot latest = log.latest();
                latest.writeCheckpoint();
                run.decided(new Decision(
                        "delta.checkpoint",
                        Long.toString(latest.version()),
                        "readers need not replay the commits before it"));
            }
        } catch (IOException | RuntimeException failure) {
            run.warning("The commit stands, but no checkpoint was written: "
                    + MillraceException.from(failure).detail());
        }
    }

    @Override
    public void close() {
        workspace.close();
        try {
            if (isNew) {
                folder.deleteIfEmpty(folder.root());
            }
        } catch (IOException harmless) {
            // An empty folder is in no later run's way.
        }
    }
}
