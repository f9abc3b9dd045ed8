package io.millrace.benchmarks.race;

import io.millrace.benchmarks.process.Timing;
import io.millrace.benchmarks.process.Trial;
import java.io.IOException;
import java.nio.file.Files;

/** A contest in which each run is a process of its own. */
public interface ProcessContest extends Contest {
    /** A process that leaves its result where {@link #inspect} looks for it. */
    ProcessBuilder command(Contender contender, Trial trial) throws IOException;

    @Override
    default Timing time(Contender contender, Trial trial) throws IOException, InterruptedException {
        Timing process = Timing.of(command(contender, trial), trial.folder());
        if (contender.mode() != Contender.Mode.WARM) {
            return process;
        }
        return new Timing(
                Double.parseDouble(Files.readString(trial.warmSeconds())),
                process.cpuSeconds(),
                process.peakResidentBytes());
    }
}
