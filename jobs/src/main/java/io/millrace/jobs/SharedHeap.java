package io.millrace.jobs;

import io.millrace.core.MillraceException;
import io.millrace.jobs.lower.Placement;
import java.io.IOException;
import java.util.concurrent.Semaphore;

/** Lets the queries of one JVM take turns with its memory, a stage at a time and in the order in which they asked. */
final class SharedHeap {
    private static final Semaphore TASK_SLOTS = new Semaphore(1, true);
    private static final Semaphore SMALL_SHARES = new Semaphore(Placement.smallShares(), true);

    interface Work<T> {
        T run() throws IOException;
    }

    private SharedHeap() {}

    /** Waits for a part of the heap, and keeps it for as long as the work takes. */
    static <T> T within(Placement.Memory memory, Work<T> work) throws IOException {
        Semaphore part = switch (memory) {
            case UNSHARED -> new Semaphore(1);
            case TASK_SLOTS -> TASK_SLOTS;
            case SMALL_SHARE -> SMALL_SHARES;
        };
        try {
            part.acquire();
        } catch (InterruptedException interrupted) {
            throw MillraceException.interrupted();
        }
        try {
            return work.run();
        } finally {
            part.release();
        }
    }
}
