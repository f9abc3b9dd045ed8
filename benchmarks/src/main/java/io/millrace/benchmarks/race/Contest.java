package io.millrace.benchmarks.race;

import io.millrace.benchmarks.process.Timing;
import io.millrace.benchmarks.process.Trial;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.apache.commons.io.file.PathUtils;

/** Work that contenders do in turn in a {@link Race}. */
public interface Contest {
    String name();

    /** Generates the input unless it is there, and returns its folders. */
    List<Path> prepare(Path dataFolder, Path scratchFolder) throws IOException, InterruptedException;

    boolean admits(Contender contender);

    /** Runs a contender once. */
    Timing time(Contender contender, Trial trial) throws IOException, InterruptedException;

    /** Checks and describes what a contender's first run left. */
    Outcome inspect(Contender contender, Trial trial, Timing timing)
            throws IOException, InterruptedException, SQLException;

    default void cleanUp(Trial trial) throws IOException {
        PathUtils.deleteDirectory(trial.folder());
    }
}
