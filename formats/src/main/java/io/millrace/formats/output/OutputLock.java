package io.millrace.formats.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Gives one run at a time the right to change an output folder.
 *
 * <p>A run creates a file of its own beside the folder and then lists the others. Of two rivals at least one sees the
 * other and withdraws, so this needs neither an atomic create nor an atomic rename. A run is dead when its process is
 * known to be gone, or when it has not renewed its file for {@link #SILENCE_LIMIT} by the file system's clock.
 *
 * <p>A run that needs the folder to itself holds a <em>lock</em> throughout. Runs that share it each hold a
 * <em>lease</em> throughout, which shows that their staging folder is in use, and wait for a <em>turn</em> whenever they
 * look at the output or change it.
 */
final class OutputLock implements Closeable {
    static final Duration SILENCE_LIMIT = Duration.ofMinutes(2);
    private static final Duration RENEWAL_INTERVAL = Duration.ofSeconds(10);
    private static final int ATTEMPTS = 6;
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(30);
    private static final String LOCK = ".lock";
    private static final String LEASE = ".lease";
    private static final String TURN = ".turn";

    private final Store store;
    private final Path folder;
    private final String prefix;
    private final String machine = machine();
    private final String name;
    private final boolean shares;
    /** The lock or the lease. */
    private final Path file;

    private final CountDownLatch released = new CountDownLatch(1);

    private boolean renewing;
    private boolean hasTurnFile;

    OutputLock(Store store, Path folder, String runId, boolean shares) {
        this.shares = shares;
        this.store = store;
        this.folder = folder;
        prefix = ".millrace-" + digest(folder.getName()) + "-";
        String label = runId.replaceAll("[^A-Za-z0-9-]", "_");
        name = prefix + machine + "-" + ProcessHandle.current().pid() + "-"
                + Integer.toHexString(ThreadLocalRandom.current().nextInt()) + "-"
                + label.substring(0, Math.min(label.length(), 64));
        file = ownPath(shares ? LEASE : LOCK);
    }

    /** A hidden path beside the output that is known as this run's. */
    Path ownPath(String suffix) {
        return new Path(folder.getParent(), name + suffix);
    }

    /** The locks and staging folders of all runs for this output. */
    List<FileStatus> traces() throws IOException {
        List<FileStatus> traces = new ArrayList<>();
        for (FileStatus entry : store.list(folder.getParent())) {
            if (entry.getPath().getName().startsWith(prefix)) {
                traces.add(entry);
            }
        }
        return traces;
    }

    /** Takes the lock, or a turn, and returns what dead runs have left. */
    List<FileStatus> acquire() throws IOException {
        long deadline = System.nanoTime() + LONGEST_WAIT.toNanos();
        for (int attempt = 1; ; attempt++) {
            announce();
            if (shares) {
                hasTurnFile = true;
                store.write(ownPath(TURN), "");
            }
            List<FileStatus> others = traces();
            others.removeIf(trace -> owner(trace).equals(name));
            Set<String> living = living(others);
            Path holder = fileOf(living, others, List.of(LOCK));
            Path rival =
                    holder != null ? holder : fileOf(living, others, shares ? List.of(TURN) : List.of(LEASE, TURN));
            if (rival == null) {
                startRenewing();
                others.removeIf(trace -> living.contains(owner(trace)));
                return others;
            }
            endTurn();
            if (!renewing) {
                store.delete(file);
            }
            // A turn is short. Whoever has come second to a run that is under way withdraws soon, too.
            boolean waits = shares && (holder == null || renewing);
            if (waits ? System.nanoTime() - deadline > 0 : attempt >= ATTEMPTS) {
                throw new MillraceException(
                        ErrorCode.OUTPUT_BUSY,
                        "Another run is writing " + folder + " (it holds " + rival + "). Try again when it has ended;"
                                + " if it was killed, its lock lapses within " + SILENCE_LIMIT.toMinutes()
                                + " minutes.");
            }
            // Both may have withdrawn.
            pause(ThreadLocalRandom.current().nextLong(10L << Math.min(attempt, ATTEMPTS)));
        }
    }

    /** Lets the runs that share the folder go ahead. A lock is kept. */
    void endTurn() throws IOException {
        if (hasTurnFile) {
            store.delete(ownPath(TURN));
            hasTurnFile = false;
        }
    }

    private void startRenewing() {
        if (!renewing) {
            renewing = true;
            Thread renewer = new Thread(this::renewUntilReleased, "millrace-output-lock");
            renewer.setDaemon(true);
            renewer.start();
        }
    }

    private synchronized void announce() throws IOException {
        store.makeFolder(folder.getParent());
        try {
            store.write(file, "");
        } catch (NoSuchFileException parentJustRemoved) {
            // A failed run takes away the empty parents that it made.
            store.makeFolder(folder.getParent());
            store.write(file, "");
        }
    }

    /** The run that a trace belongs to. Its name has no dot but the first. */
    private static String owner(FileStatus trace) {
        String traceName = trace.getPath().getName();
        int suffix = traceName.indexOf('.', 1);
        return suffix < 0 ? traceName : traceName.substring(0, suffix);
    }

    private Set<String> living(List<FileStatus> traces) throws IOException {
        long now = requireNonNull(store.status(file)).getModificationTime();
        Set<String> living = new HashSet<>();
        for (FileStatus trace : traces) {
            if (trace.isFile()
                    && now - trace.getModificationTime() < SILENCE_LIMIT.toMillis()
                    && !processIsGone(owner(trace))) {
                living.add(owner(trace));
            }
        }
        return living;
    }

    private static @Nullable Path fileOf(Set<String> runs, List<FileStatus> traces, List<String> suffixes) {
        for (FileStatus trace : traces) {
            if (suffixes.stream().anyMatch(trace.getPath().getName()::endsWith) && runs.contains(owner(trace))) {
                return trace.getPath();
            }
        }
        return null;
    }

    private boolean processIsGone(String lockName) {
        Matcher here = Pattern.compile(Pattern.quote(prefix + machine) + "-(\\d{1,18})-")
                .matcher(lockName);
        return here.lookingAt()
                && ProcessHandle.of(Long.parseLong(here.group(1))).isEmpty();
    }

    private void renewUntilReleased() {
        try {
            while (!released.await(RENEWAL_INTERVAL.toMillis(), TimeUnit.MILLISECONDS)) {
                renew();
            }
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void renew() {
        try {
            if (released.getCount() > 0) {
                store.write(file, "");
            }
        } catch (IOException failure) {
            // The next renewal may succeed. A run that loses its lock finds its staging folder gone and fails.
        }
    }

    @Override
    public synchronized void close() throws IOException {
        released.countDown();
        // The turn goes last, so that the run which takes the next one finds this one's leftovers ownerless.
        store.delete(file);
        endTurn();
    }

    private static void pause(long millis) throws InterruptedIOException {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while waiting for the output's lock");
        }
    }

    /** Equal only for runs that can see each other's processes: the same user, boot and container. */
    private static String machine() {
        try {
            java.nio.file.Path boot = java.nio.file.Path.of("/proc/sys/kernel/random/boot_id");
            String system = Files.exists(boot)
                    ? Files.readAllLines(boot) + " "
                            + Files.readSymbolicLink(java.nio.file.Path.of("/proc/self/ns/pid"))
                    : InetAddress.getLocalHost().toString();
            return digest(System.getProperty("user.name") + " " + system);
        } catch (IOException unknown) {
            return Long.toHexString(ThreadLocalRandom.current().nextLong());
        }
    }

    private static String digest(String text) {
        return Long.toHexString(UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).getLeastSignificantBits());
    }
}
