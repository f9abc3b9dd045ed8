package io.millrace.server;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.ListenableFuture;
import com.google.common.util.concurrent.ListenableFutureTask;
import io.grpc.Context;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.arrow.flight.CallStatus;

/** Runs a bounded number of queries at once, lets a bounded number wait, and refuses the rest. */
final class Admission {
    private static final Duration FOREVER = Duration.ofDays(365);
    private static final int CLEAN_UP_SECONDS = 50;

    private final int maxRunning;
    private final int maxQueued;
    private final Semaphore places;
    private final ThreadPoolExecutor workers;
    private volatile long lastLeftNanos = System.nanoTime() - FOREVER.toNanos();

    Admission(int maxRunning, int maxQueued) {
        this.maxRunning = maxRunning;
        this.maxQueued = maxQueued;
        places = new Semaphore(maxRunning + maxQueued);
        workers = new ThreadPoolExecutor(maxRunning, maxRunning, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>());
    }

    <T> ListenableFuture<T> start(Callable<T> work) {
        if (!places.tryAcquire()) {
            throw Statuses.pastLimit("The server is full: " + maxRunning + " queries run and " + maxQueued
                    + " wait. Try again later, or raise --max-queries or --max-queued.");
        }
        AtomicBoolean admitted = new AtomicBoolean(true);
        Runnable leave = () -> {
            restartIdleTime();
            places.release(admitted.getAndSet(false) ? 1 : 0);
        };
        // The place is free before the client hears of the end, so that its next query finds it.
        ListenableFutureTask<T> task = ListenableFutureTask.create(() -> {
            try {
                return work.call();
            } finally {
                leave.run();
            }
        });
        task.addListener(
                () -> {
                    workers.remove(task);
                    leave.run();
                },
                Runnable::run);
        workers.execute(task);
        return task;
    }

    void restartIdleTime() {
        lastLeftNanos = System.nanoTime();
    }

    /** Whether no query has run or waited for this long. */
    boolean isIdleFor(Duration time) {
        if (places.availablePermits() < maxRunning + maxQueued) {
            return false;
        }
        // Read before the clock, which it could otherwise overtake.
        long sinceNanos = lastLeftNanos;
        return System.nanoTime() - sinceNanos >= time.toNanos();
    }

    <T> T run(Callable<T> work) {
        return await(start(work));
    }

    static <T> T await(Future<T> work) {
        return await(work, FOREVER).orElseThrow();
    }

    /** If the call that waits is cancelled, the work is interrupted, which kills its jobs. */
    static <T> Optional<T> await(Future<T> work, Duration patience) {
        // Flight's own flag is set only after the call's handler has returned.
        Context call = Context.current();
        Context.CancellationListener onCancel = cancelled -> work.cancel(true);
        call.addListener(onCancel, Runnable::run);
        try {
            return Optional.of(work.get(patience.toMillis(), TimeUnit.MILLISECONDS));
        } catch (TimeoutException stillRunning) {
            return Optional.empty();
        } catch (ExecutionException e) {
            throw Statuses.of(requireNonNull(e.getCause()));
        } catch (CancellationException | InterruptedException e) {
            throw CallStatus.CANCELLED
                    .withDescription("The query was cancelled.")
                    .toRuntimeException();
        } finally {
            call.removeListener(onCancel);
        }
    }

    void stop() throws InterruptedException {
        workers.shutdownNow().forEach(waiting -> ((Future<?>) waiting).cancel(false));
        workers.awaitTermination(CLEAN_UP_SECONDS, TimeUnit.SECONDS);
    }
}
