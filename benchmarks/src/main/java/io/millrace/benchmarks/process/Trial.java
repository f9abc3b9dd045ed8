package io.millrace.benchmarks.process;

import java.nio.file.Path;

/**
 * What one timed process is given.
 *
 * @param dataFolder holds a folder for each table
 * @param folder empty at the start, and deleted after the run
 */
public record Trial(Path dataFolder, Path folder, int heapMegabytes) {
    static final String HOME_VARIABLE = "MILLRACE_HOME";

    public Path output() {
        return folder.resolve("output");
    }

    /** Millrace's run record. */
    public Path report() {
        return folder.resolve("report.json");
    }

    /** Millrace's own folder. Runs learn from the history in it, so no trial may see another's. */
    public Path home() {
        return folder.resolve("home");
    }

    public ProcessBuilder atHome(ProcessBuilder process) {
        process.environment().put(HOME_VARIABLE, home().toString());
        return process;
    }

    public Path warmSeconds() {
        return folder.resolve("warm-seconds");
    }

    public Path spillFolder() {
        return folder.resolve("spill");
    }
}
