package io.millrace.benchmarks.scale;

import java.io.File;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Watches the files that a local run submits to Hadoop, which are gone when it ends. */
final class SubmittedFiles implements AutoCloseable {
    private static final long POLL_MILLIS = 50;

    private final Map<String, Long> largestByName = new ConcurrentHashMap<>();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final Future<?> polling;

    /** {@code temporaryFolder} is the run's {@code hadoop.tmp.dir}. */
    SubmittedFiles(Path temporaryFolder) {
        polling = timer.scheduleWithFixedDelay(
                () -> {
                    for (File job : children(temporaryFolder.toFile())) {
                        measure(new File(job, "staging"));
                    }
                },
                0,
                POLL_MILLIS,
                TimeUnit.MILLISECONDS);
    }

    /** The largest size that a file of this name was seen to have, or NaN. */
    double bytes(String name) {
        Long largest = largestByName.get(name);
        return largest == null ? Double.NaN : largest.doubleValue();
    }

    private void measure(File file) {
        largestByName.merge(file.getName(), file.length(), Math::max);
        for (File child : children(file)) {
            measure(child);
        }
    }

    /** Unlike a walk, this does not mind a folder that has just been deleted. */
    private static File[] children(File folder) {
        File[] children = folder.listFiles();
        return children == null ? new File[0] : children;
    }

    @Override
    public void close() {
        polling.cancel(false);
        timer.shutdown();
    }
}
