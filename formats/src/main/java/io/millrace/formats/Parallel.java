package io.millrace.formats;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** Runs independent calls to storage on a few threads. Work that is itself parallel divides these among it. */
public final class Parallel {
    /** For work that mostly waits on storage. */
    public static final int WAITING_THREADS = 16;

    /** The work for one item. */
    public interface Read<T, R> {
        R apply(T item) throws IOException;
    }

    /** The work for one item, where that changes files. */
    public interface Change<T> {
        void apply(T item) throws IOException;
    }

    private Parallel() {}

    /** For a read of each file. Local reads wait little, and many threads to a core would starve the compiler. */
    public static int threadsFor(List<FileStatus> files) {
        return files.isEmpty() ? WAITING_THREADS : threadsAt(files.get(0).getPath());
    }

    /** The same for files on the file system of this one. */
    public static int threadsAt(Path file) {
        return "file".equals(file.toUri().getScheme())
                ? Math.min(WAITING_THREADS, 2 * Runtime.getRuntime().availableProcessors())
                : WAITING_THREADS;
    }

    /** The results in the order of the items. Of several failures, that of the earliest item is thrown. */
    public static <T, R> List<R> map(List<T> items, int threads, Read<T, R> read) throws IOException {
        return run(items, threads, read, true);
    }

    /** Never returns while a change is under way, whatever fails. An interrupt stays pending until then. */
    public static <T> void change(List<T> items, Change<T> change) throws IOException {
        Read<T, T> work = item -> {
            change.apply(item);
            return item;
        };
        run(items, WAITING_THREADS, work, false);
    }

    private static <T, R> List<R> run(List<T> items, int threads, Read<T, R> work, boolean interruptible)
            throws IOException {
        int sharers = Thread.currentThread() instanceof Worker outer ? outer.sharers : 1;
        int count = Math.min(threads / sharers, items.size());
        if (count <= 1) {
            List<R> results = new ArrayList<>(items.size());
            for (T item : items) {
                results.add(work.apply(item));
            }
            return results;
        }
        Queue<T, R> queue = new Queue<>(items, work);
        List<Worker> workers = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            workers.add(new Worker(queue, sharers * count));
            workers.get(i).start();
        }
        boolean interrupted = false;
        for (int ended = 0; ended < count && !(interrupted && interruptible); ) {
            try {
                workers.get(ended).join();
                ended++;
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
            if (interruptible) {
                // Reads under way are left to end, since an interrupt can close a connection that others share.
                queue.stop();
                throw new MillraceException(ErrorCode.INTERRUPTED, "Interrupted while reading the input.");
            }
        }
        return queue.results();
    }

    private static final class Worker extends Thread {
        /** How many threads are at work on the outermost call. */
        private final int sharers;

        Worker(Runnable queue, int sharers) {
            super(queue, "millrace-storage");
            this.sharers = sharers;
        }
    }

    /** Hands out items in order, so that every item before a failed one has been tried. */
    private static final class Queue<T, R> implements Runnable {
        private final List<T> items;
        private final Read<T, R> work;
        private final AtomicInteger next = new AtomicInteger();
        private final AtomicReferenceArray<R> results;
        private final AtomicReferenceArray<Throwable> failures;

        Queue(List<T> items, Read<T, R> work) {
            this.items = items;
            this.work = work;
            results = new AtomicReferenceArray<>(items.size());
            failures = new AtomicReferenceArray<>(items.size());
        }

        @Override
        public void run() {
            for (int item = next.getAndIncrement(); item < items.size(); item = next.getAndIncrement()) {
                try {
                    results.set(item, work.apply(items.get(item)));
                } catch (IOException | RuntimeException | Error failure) {
                    failures.set(item, failure);
                    stop();
                }
            }
        }

        void stop() {
            next.set(items.size());
        }

        List<R> results() throws IOException {
            List<R> all = new ArrayList<>(items.size());
            for (int item = 0; item < items.size(); item++) {
                Throwable failure = failures.get(item);
                if (failure instanceof IOException io) {
                    throw io;
                }
                if (failure != null) {
                    throw MillraceException.from(failure);
                }
                all.add(results.get(item));
            }
            return all;
        }
    }
}
