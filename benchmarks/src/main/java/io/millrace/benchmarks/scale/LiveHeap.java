package io.millrace.benchmarks.scale;

import io.millrace.benchmarks.process.Timing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/**
 * The most heap that a command of Millrace's keeps alive. Its heap starts small and grows only after a full collection,
 * to a quarter more than survived, so the peak is at most a quarter and the young generation above the figure.
 */
final class LiveHeap {
    private static final String OPTIONS = " -XX:+UseSerialGC -Xms12m -Xmn8m -XX:MinHeapFreeRatio=20"
            + " -XX:MarkSweepAlwaysCompactCount=1 -Xlog:gc:file=gc.log";
    private static final Pattern FULL_COLLECTION = Pattern.compile("Pause Full .*->(\\d+)M");

    private LiveHeap() {}

    /** Runs the command, far more slowly than usual. NaN if it ended before any full collection. */
    static double mebibytes(ProcessBuilder millrace, Path folder) throws IOException, InterruptedException {
        millrace.environment().merge("MILLRACE_OPTS", OPTIONS, String::concat);
        Timing.of(millrace, folder);
        return FULL_COLLECTION
                .matcher(Files.readString(folder.resolve("gc.log")))
                .results()
                .mapToDouble(collection -> Double.parseDouble(collection.group(1)))
                .max()
                .orElse(Double.NaN);
    }
}
