package io.millrace.formats.output;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.Path;

/**
 * One run's way to its output: {@link #write}, {@link #publish}, {@link #tidy}, and {@link #close()} in any
 * case. Whatever step fails, the output ends up as the old data or the new, whole.
 */
public interface Publisher extends Closeable {
    /** The target with the format and partitions that the job's files must have. */
    OutputTarget target();

    /** An existing folder for intermediate data, private to the user and removed on close. */
    Path scratchFolder();

    /**
     * The job's output folder, which does not exist yet. Tasks commit uniquely named files into it, or into the
     * partition folders below it that {@link PartitionedSink} names.
     */
    Path dataFolder();

    /** Has the run write what is to be published, and returns its number of rows. */
    default long write(RunJobs jobs) throws IOException {
        return jobs.writeResult();
    }

    /**
     * Makes the files in {@link #dataFolder()} the output, or part of it. For a partitioned result without rows the job
     * need write nothing.
     *
     * @return the partitions written, as paths below the output, in order
     * @throws AlreadyCommittedException if a run with the target's key has published meanwhile
     */
    List<String> publish(long rowsWritten) throws IOException;

    /** Does what may follow publishing, such as compaction. It never fails. */
    default void tidy(RunJobs jobs) {}

    /** Removes all that the run has left. Once it has published this never fails, lest a retry add the rows twice. */
    @Override
    void close() throws IOException;
}
