package io.millrace.history;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/** Reads small files several at a time, since on HDFS each is a wait for two servers. */
final class ManyFiles {
    private static final int THREADS = 8;

    interface Loader<T> {
        T load(String name) throws IOException;
    }

    private ManyFiles() {}

    /** A file that cannot be read is left out, with a warning. */
    static <T> List<T> read(List<String> names, Loader<T> loader, Consumer<String> warn) {
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        try {
            List<Future<T>> pending = names.stream()
                    .map(name -> threads.submit(() -> loader.load(name)))
                    .toList();
            List<T> values = new ArrayList<>();
            for (Future<T> value : pending) {
                try {
                    values.add(value.get());
                } catch (ExecutionException e) {
                    warn.accept(
                            "A run is left out. " + MillraceException.from(e).detail());
                }
            }
            return values;
        } catch (InterruptedException e) {
            throw new MillraceException(ErrorCode.INTERRUPTED, "Stopped while reading the history.", e);
        } finally {
            threads.shutdownNow();
        }
    }
}
