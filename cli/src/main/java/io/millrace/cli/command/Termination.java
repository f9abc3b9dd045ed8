package io.millrace.cli.command;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.util.ShutdownHookManager;

/** Ends the process. SIGINT and SIGTERM interrupt the command, and wait while it kills its job and cleans up. */
final class Termination {
    /** Ahead of the hooks that close Hadoop's file systems and delete the folder that RunJar unpacked. */
    private static final int PRIORITY = FileSystem.SHUTDOWN_HOOK_PRIORITY + 100;

    private static final int PATIENCE_SECONDS = 60;

    private final Thread worker = Thread.currentThread();
    private final AtomicBoolean ending = new AtomicBoolean();
    private final CountDownLatch cleanedUp = new CountDownLatch(1);

    void watch() {
        ShutdownHookManager.get().addShutdownHook(this::stopWorker, PRIORITY, PATIENCE_SECONDS, TimeUnit.SECONDS);
    }

    /** After a signal this returns, and the JVM exits with that signal's status: 130 or 143. */
    void exit(int status) {
        ColdStart.end();
        boolean signalled = ending.getAndSet(true);
        cleanedUp.countDown();
        if (!signalled) {
            System.exit(status);
        }
    }

    private void stopWorker() {
        if (!ending.getAndSet(true)) {
            worker.interrupt();
            try {
                cleanedUp.await();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
