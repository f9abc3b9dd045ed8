package io.millrace.jobs;

import static java.util.Objects.requireNonNull;

import io.millrace.core.MillraceException;
import java.io.Closeable;
import java.io.IOException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** Keeps an interrupt from breaking off a step that must be finished, such as a submission, a commit or a clean-up. */
final class Shield {
    interface Step<R extends @Nullable Object> {
        R run() throws IOException, InterruptedException;
    }

    private volatile boolean struck;

    /** Whether a caller was interrupted. A step that only waits may then give up. */
    boolean wasStruck() {
        return struck;
    }

    /** Runs the step on a thread of its own. The caller's interrupt flag is set afterwards if it was at any time. */
    <R extends @Nullable Object> R finish(Step<R> step) throws IOException {
        FutureTask<R> task = new FutureTask<>(step::run);
        new Thread(task, "millrace-shielded").start();
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return task.get();
                } catch (InterruptedException later) {
                    interrupted = true;
                    struck = true;
                }
            }
        } catch (ExecutionException failure) {
            if (failure.getCause() instanceof IOException io) {
                throw io;
            }
            throw MillraceException.from(requireNonNull(failure.getCause()));
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    void close(Closeable resource) throws IOException {
        finish(() -> {
            resource.close();
            return true;
        });
    }
}
