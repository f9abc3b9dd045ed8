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
import java.util.List;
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
 * Gives one run at a time the right to an output folder.
 *
 * <p>A run creates a lock file of its own beside the folder and then lists the others. Of two rivals at least one sees
 * the other and withdraws, so this needs neither an atomic create nor an atomic rename. A lock is dead when its process
 * is known to be gone, or when it has not been renewed for {@link #SILENCE_LIMIT} by the file system's clock.
 */
final class OutputLock implements Closeable {
    static final Duration SILENCE_LIMIT = Duration.ofMinutes(2);
    private static final Duration RENEWAL_INTERVAL = Duration.ofSeconds(10);
    private static final int ATTEMPTS = 6;
    private static final String SUFFIX = ".lock";

    private final Store store;
    private final Path folder;
    private final String prefix;
    private final String machine = machine();
    private final String name;
    private final Path file;
    private final CountDownLatch released = new CountDownLatch(1);

    OutputLock(Store store, Path folder, String runId) {
        this.store = store;
        this.folder = folder;
        prefix = ".millrace-" + digest(folder.getName()) + "-";
        String label = runId.replaceAll("[^A-Za-z0-9-]", "_");
        name = prefix + machine + "-" + ProcessHandle.current().pid() + "-"
                + Integer.toHexString(ThreadLocalRandom.current().nextInt()) + "-"
                + label.substring(0, Math.min(label.length(), 64));
        file = ownPath(SUFFIX);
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

    /** Takes the lock and returns what dead runs have left. */
    List<FileStatus> acquire() throws IOException {
        for (int attempt = 1; ; attempt++) {
            announce();
            List<FileStatus> others = traces();
            long now = requireNonNull(store.status(file)).getModificationTime();
            others.removeIf(trace -> trace.getPath().getName().startsWith(name));
            Path rival = liveLock(others, now);
            if (rival == null) {
                Thread renewer = new Thread(this::renewUntilReleased, "millrace-output-lock");
                renewer.setDaemon(true);
                renewer.start();
                return others;
            }
            store.delete(file);
            if (attempt == ATTEMPTS) {
                throw new MillraceException(
                        ErrorCode.OUTPUT_BUSY,
                        "Another run is writing " + folder + " (it holds " + rival + "). Try again when it has ended;"
                                + " if it was killed, its lock lapses within " + SILENCE_LIMIT.toMinutes()
                                + " minutes.");
            }
            // Both may have withdrawn.
            pause(ThreadLocalRandom.current().nextLong(10L << attempt));
        }
    }

    private void announce() throws IOException {
        store.makeFolder(folder.getParent());
        try {
            store.write(file, "");
        } catch (NoSuchFileException parentJustRemoved) {
            // A failed run takes away the empty parents that it made.
            store.makeFolder(folder.getParent());
            store.write(file, "");
        }
    }

    private @Nullable Path liveLock(List<FileStatus> traces, long now) {
        for (FileStatus trace : traces) {
            String traceName = trace.getPath().getName();
            if (traceName.endsWith(SUFFIX)
                    && now - trace.getModificationTime() < SILENCE_LIMIT.toMillis()
                    && !processIsGone(traceName)) {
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
        store.delete(file);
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
