package io.millrace.jobs;

import io.millrace.jobs.sql.QueryPlanner;
import java.util.concurrent.atomic.AtomicBoolean;

/** What another core can load while a process reads its configuration and lists its inputs. */
@SuppressWarnings("ImmutableEnumChecker") // Each happens once in a process.
public enum WarmUp {
    TEMPLATES,
    QUERIES;

    private final AtomicBoolean started = new AtomicBoolean();

    /** Only the first call does anything. */
    public void start() {
        if (!started.getAndSet(true)) {
            Thread thread = new Thread(this::finish, "millrace-warm-up");
            thread.setDaemon(true);
            thread.start();
        }
    }

    /** Loads on this thread whatever is not loaded yet. */
    public void finish() {
        switch (this) {
            case TEMPLATES -> QueryPlanner.warmUpTemplates();
            case QUERIES -> QueryPlanner.warmUp();
        }
    }
}
