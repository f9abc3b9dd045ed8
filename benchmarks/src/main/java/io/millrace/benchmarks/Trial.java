package io.millrace.benchmarks;

import java.nio.file.Path;

/**
 * What one timed process is given.
 *
 * @param dataFolder holds a folder for each table
 * @param folder empty at the start, and deleted after the run
 */
record Trial(Path dataFolder, Path folder, int heapMegabytes) {
    static final String HOME_VARIABLE = "MILLRACE_HOME";

    Path output() {
        return folder.resolve("output");
    }

    /** Millrace's run record. */
    Path report() {
        return folder.resolve("report.json");
    }

    /** Millrace's own folder. Runs learn from the history in it, so no trial may see another's. */
    Path home() {
        return folder.resolve("home");
    }

    ProcessBuilder atHome(ProcessBuilder process) {
        process.environment().put(HOME_VARIABLE, home().toString());
        return process;
    }

    Path warmSeconds() {
        return folder.resolve("warm-seconds");
    }

    Path spillFolder() {
        return folder.resolve("spill");
    }
}
