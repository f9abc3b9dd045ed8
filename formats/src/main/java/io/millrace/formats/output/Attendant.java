package io.millrace.formats.output;

import java.io.IOException;

/** The run on whose behalf folders are locked and cleared up. */
public interface Attendant {
    /** The id of its run record, which becomes part of its folders' names. */
    String id();

    /** Ends the jobs that a dead run has left running. It is called before that run's folder is removed. */
    default void stopJobsOf(String deadRunId) throws IOException {}

    /** Hears why the run stands still. */
    default void waiting(String reason) {}

    /** Whether it wants no more waiting, though its thread was not interrupted. */
    default boolean isStopped() {
        return false;
    }
}
