package io.millrace.benchmarks.workload;

import io.millrace.benchmarks.process.Trial;
import java.io.IOException;

/** How one contender does one workload. */
@FunctionalInterface
interface Launcher {
    /** A process that leaves its result in {@link Trial#output}. */
    ProcessBuilder command(Workload workload, Trial trial) throws IOException;
}
