package io.millrace.benchmarks;

/** How one contender does one workload. */
@FunctionalInterface
interface Launcher {
    /** A process that leaves its result in {@link Trial#output}. */
    ProcessBuilder command(Trial trial);
}
