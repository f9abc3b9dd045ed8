package io.millrace.formats.output;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * A file that shows a run to be alive, among the files and folders of other runs that share a prefix.
 *
 * <p>A run is dead when its process is known to be gone. Where that cannot be known, it is dead when it has not renewed
 * its file for {@link #SILENCE_LIMIT} by the file system's clock.
 */
final class Presence implements Closeable {
    static final Duration SILENCE_LIMIT = Duration.ofMinutes(2);
    private static final Duration RENEWAL_INTERVAL = Duration.ofSeconds(10);

    private final Store store;
    private final Path parent;
    private final String prefix;
    private final String name;
    private final Path file;
    private final CountDownLatch released = new CountDownLatch(1);
    private boolean announced;
    private boolean renewing;

    Presence(Store store, Path parent, String prefix, String runId, String suffix) {
        this.store = store;
        this.parent = parent;
        this.prefix = prefix;
        name = prefix + RunName.fresh(runId);
        file = ownPath(suffix);
    }

    /** A path that is known as this run's. The suffix is empty or starts with a dot. */
    Path ownPath(String suffix) {
        return new Path(parent, name + suffix);
    }

    synchronized void announce() throws IOException {
        announced = true;
        store.makeFolder(parent);
        try {
            store.write(file, "");
        } catch (NoSuchFileException parentJustRemoved) {
            // A failed run takes away the empty parents that it made.
            store.makeFolder(parent);
            store.write(file, "");
        }
    }

    /** Takes an announcement back, unless the run has begun to renew it. */
    void withdraw() throws IOException {
        if (!renewing) {
            store.delete(file);
        }
    }

    boolean isRenewing() {
        return renewing;
    }

    void keepRenewing() {
        if (!renewing) {
            renewing = true;
            Thread renewer = new Thread(this::renewUntilReleased, "millrace-presence");
            renewer.setDaemon(true);
            renewer.start();
        }
    }

    /** The files and folders of the other runs. */
    List<FileStatus> traces() throws IOException {
        return store.list(parent).stream()
                .filter(entry -> entry.getPath().getName().startsWith(prefix)
                        && !owner(entry).equals(name))
                .toList();
    }

    /** Those of the traces whose runs are alive. Call after {@link #announce}, which reads the file system's clock. */
    List<FileStatus> living(List<FileStatus> traces) throws IOException {
        if (traces.isEmpty()) {
            return traces;
        }
        long now = requireNonNull(store.status(file)).getModificationTime();
        Set<String> living = new HashSet<>();
        for (FileStatus trace : traces) {
            if (trace.isFile()) {
                RunName.Life life = life(trace);
                boolean recent = now - trace.getModificationTime() < SILENCE_LIMIT.toMillis();
                if (life == RunName.Life.ALIVE || (recent && life != RunName.Life.GONE)) {
                    living.add(owner(trace));
                }
            }
        }
        return traces.stream().filter(trace -> living.contains(owner(trace))).toList();
    }

    RunName.Life life(FileStatus trace) {
        return run(trace).map(RunName::life).orElse(RunName.Life.UNKNOWN);
    }

    Optional<RunName> run(FileStatus trace) {
        return RunName.parse(owner(trace).substring(prefix.length()));
    }

    private String owner(FileStatus trace) {
        String traceName = trace.getPath().getName();
        int suffix = traceName.indexOf('.', prefix.length());
        return suffix < 0 ? traceName : traceName.substring(0, suffix);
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
            // The next renewal may succeed. A run that is taken for dead finds its folder gone and fails.
        }
    }

    @Override
    public synchronized void close() throws IOException {
        released.countDown();
        if (announced) {
            store.delete(file);
        }
    }
}
