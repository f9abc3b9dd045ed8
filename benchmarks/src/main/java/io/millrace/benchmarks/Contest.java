package io.millrace.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/** Work that contenders do in turn in a {@link Race}. */
interface Contest {
    String name();

    /** Generates the input unless it is there, and returns its folders. */
    List<Path> prepare(Path dataFolder, Path scratchFolder) throws IOException, InterruptedException;

    boolean admits(Contender contender);

    /** Runs a contender once. */
    Timing time(Contender contender, Trial trial)
            throws IOException, InterruptedException, Timing.ProcessFailedException;

    /** Checks and describes what a contender's first run left. */
    Outcome inspect(Contender contender, Trial trial, Timing timing)
            throws IOException, InterruptedException, SQLException, Result.DisorderException,
                    Timing.ProcessFailedException;
}
