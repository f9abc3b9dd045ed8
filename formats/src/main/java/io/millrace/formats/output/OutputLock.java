package io.millrace.formats.output;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Gives one run at a time the right to change an output folder, which it finds recovered from dead runs.
 *
 * <p>A run creates a file of its own beside the folder and then lists the others. Of two rivals at least one sees the
 * other and withdraws, so this needs neither an atomic create nor an atomic rename.
 *
 * <p>A run that needs the folder to itself holds a <em>lock</em> throughout. Runs that share it each hold a
 * <em>lease</em> throughout, which shows that their staging folder is in use, and wait for a <em>turn</em> whenever they
 * look at the output or change it.
 */
final class OutputLock implements Closeable {
    private static final int ATTEMPTS = 6;

    /** Runs that start together part only once their pauses are much longer than a slow store takes to answer. */
    private static final int ATTEMPTS_AMONG_STARTERS = 10;

    private static final Duration LONGEST_WAIT = Duration.ofMinutes(30);
    private static final long WATCH_MILLIS = 500;
    private static final String LOCK = ".lock";
    private static final String LEASE = ".lease";
    private static final String TURN = ".turn";

    private final Store store;
    private final Path folder;
    private final Attendant run;
    private final boolean shares;
    private final Presence presence;

    /** The folders of dead runs, which a task may make again in the moment before its container is killed. */
    private final List<Path> removed = new ArrayList<>();

    private boolean hasTurnFile;

    OutputLock(Store store, Path folder, Attendant run, boolean shares) {
        this.store = store;
        this.folder = folder;
        this.run = run;
        this.shares = shares;
        String prefix = ".millrace-" + RunName.digest(folder.getName()) + "-";
        presence = new Presence(store, folder.getParent(), prefix, run.id(), shares ? LEASE : LOCK);
    }

    /** A hidden path beside the output that is known as this run's. */
    Path stagingFolder() {
        return presence.ownPath("");
    }

    /** Whether no other run, dead or alive, has a lock or a staging folder for this output. */
    boolean isAlone() throws IOException {
        return presence.traces().isEmpty();
    }

    /** Takes the lock, or a turn, then stops the jobs of dead runs and settles what they have left. */
    void acquire() throws IOException {
        long deadline = System.nanoTime() + LONGEST_WAIT.toNanos();
        FileStatus watched = null;
        int attempt = 0;
        while (true) {
            presence.announce();
            if (shares) {
                hasTurnFile = true;
                store.write(presence.ownPath(TURN), "");
            }
            List<FileStatus> others = presence.traces();
            List<FileStatus> living = presence.living(others);
            FileStatus holder = fileOf(living, List.of(LOCK));
            FileStatus rival = holder != null ? holder : fileOf(living, shares ? List.of(TURN) : List.of(LEASE, TURN));
            if (rival == null) {
                presence.keepRenewing();
                recover(others.stream().filter(trace -> !living.contains(trace)).toList());
                return;
            }
            endTurn();
            presence.withdraw();
            attempt++;
            // A turn is short. Whoever has come second to a run that is under way withdraws soon, too.
            boolean waits = shares && (holder == null || presence.isRenewing());
            boolean isUnderWay = living.stream().anyMatch(FileStatus::isDirectory);
            int attempts = waits || isUnderWay ? ATTEMPTS : ATTEMPTS_AMONG_STARTERS;
            if (waits || attempt < attempts) {
                // Both may have withdrawn.
                pause(ThreadLocalRandom.current().nextLong(10L << Math.min(attempt, attempts)));
            } else {
                watched = watch(rival, watched);
            }
            if (System.nanoTime() - deadline > 0) {
                throw busy(rival);
            }
        }
    }

    /** A rival on another machine may have been killed. It is refused only once it has shown a sign of life. */
    private FileStatus watch(FileStatus rival, @Nullable FileStatus before) throws IOException {
        boolean renewed =
                before != null && rival.equals(before) && rival.getModificationTime() != before.getModificationTime();
        if (renewed || presence.life(rival) != RunName.Life.UNKNOWN) {
            throw busy(rival);
        }
        if (before == null) {
            run.waiting("Another run holds " + rival.getPath() + ". Waiting up to " + Presence.SILENCE_LIMIT.toMinutes()
                    + " minutes to learn whether it is alive.");
        }
        pause(WATCH_MILLIS);
        return rival;
    }

    private MillraceException busy(FileStatus rival) {
        return new MillraceException(
                ErrorCode.OUTPUT_BUSY,
                "Another run is writing " + folder + " (it holds " + rival.getPath()
                        + "). Try again when it has ended.");
    }

    private void recover(List<FileStatus> leftovers) throws IOException {
        for (FileStatus leftover : leftovers) {
            Path path = leftover.getPath();
            if (!leftover.isDirectory()) {
                store.delete(path);
            } else if (store.exists(path)) {
                Optional<RunName> dead = presence.run(leftover);
                if (dead.isPresent()) {
                    run.stopJobsOf(dead.get().runId());
                }
                Path taken = path;
                if (store.renamesAtomically()) {
                    // Taking the folder away stops its owner, should that only have been stalled.
                    taken = presence.ownPath(".recovering-" + removed.size());
                    store.rename(path, taken);
                }
                new Staging(store, taken, folder).settle();
                removed.add(path);
            }
        }
    }

    /** Lets the runs that share the folder go ahead. A lock is kept. */
    void endTurn() throws IOException {
        if (hasTurnFile) {
            store.delete(presence.ownPath(TURN));
            hasTurnFile = false;
        }
    }

    private static @Nullable FileStatus fileOf(List<FileStatus> traces, List<String> suffixes) {
        return traces.stream()
                .filter(trace -> suffixes.stream().anyMatch(trace.getPath().getName()::endsWith))
                .findFirst()
                .orElse(null);
    }

    @Override
    public void close() throws IOException {
        // The turn goes last, so that the run which takes the next one finds this one's leftovers ownerless.
        presence.close();
        endTurn();
        for (Path path : removed) {
            store.delete(path);
        }
    }

    private void pause(long millis) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(millis));
        // The flag stays cleared, or the clean-up could not do its I/O.
        if (Thread.interrupted() || run.isStopped()) {
            throw new MillraceException(ErrorCode.INTERRUPTED, "The run was stopped while it waited for its output.");
        }
    }
}
