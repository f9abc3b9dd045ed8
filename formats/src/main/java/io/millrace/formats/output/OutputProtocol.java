package io.millrace.formats.output;

import io.millrace.columnar.type.Schema;
import io.millrace.formats.FileFormat;
import io.millrace.formats.delta.DeltaProtocol;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** A way of publishing to one target. */
public interface OutputProtocol {
    static OutputProtocol of(Configuration conf, OutputTarget target) {
        return target.write().format() == FileFormat.DELTA
                ? new DeltaProtocol(conf, target)
                : new FolderProtocol(conf, target);
    }

    /**
     * Returns unless the target's {@link RunKey} is committed there. It comes before the inputs are opened, which may be
     * gone by the time of a retry.
     *
     * @throws AlreadyCommittedException see {@link RunKey#committed}
     */
    void checkNotCommitted(Attendant run) throws IOException;

    /**
     * Makes every refusal that can be known before the work, and changes nothing.
     *
     * @param inputs may be globs
     * @param schema of the result, with its partition columns
     * @return the target as {@link Publisher#target()} would give it
     */
    OutputTarget check(List<Path> inputs, Schema schema) throws IOException;

    /**
     * Clears up after dead runs, makes the checks and creates the run's folders.
     *
     * @throws AlreadyCommittedException if a run with the target's key has published meanwhile
     */
    Publisher begin(List<Path> inputs, Schema schema, Attendant run) throws IOException;
}
