package io.millrace.formats;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.fs.FileStatus;

/** Runs independent reads on a few threads. */
public final class Parallel {
    /** For work that mostly waits on storage. */
    public static final int WAITING_THREADS = 16;

    /** The work for one item. */
    public interface Read<T, R> {
        R apply(T item) throws IOException;
    }

    private Parallel() {}

    /** For a read of each file. Local reads hardly wait, and threads beyond the cores would only starve the compiler. */
    public static int threadsFor(List<FileStatus> files) {
        return !files.isEmpty() && "file".equals(files.get(0).getPath().toUri().getScheme())
                ? Math.min(WAITING_THREADS, Runtime.getRuntime().availableProcessors())
                : WAITING_THREADS;
    }

    /** The results in the order of the items. Of several failures, that of the earliest item is thrown. */
    public static <T, R> List<R> map(List<T> items, int threads, Read<T, R> read) throws IOException {
        List<R> results = new ArrayList<>(items.size());
        if (items.size() <= 1 || threads == 1) {
            for (T item : items) {
                results.add(read.apply(item));
            }
            return results;
        }
        ExecutorService pool = Executors.newFixedThreadPool(Math.min(threads, items.size()));
        List<Future<R>> futures = new ArrayList<>(items.size());
        try {
            for (T item : items) {
                futures.add(pool.submit(() -> read.apply(item)));
            }
            for (Future<R> future : futures) {
                results.add(future.get());
            }
            return results;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new MillraceException(ErrorCode.INTERRUPTED, "Interrupted while reading the input.", e);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof IOException io) {
                throw io;
            }
            throw MillraceException.from(e);
        } finally {
            // Reads under way are left to end, since an interrupt can close a connection that others share.
            for (Future<R> future : futures) {
                future.cancel(false);
            }
            pool.shutdown();
        }
    }
}
