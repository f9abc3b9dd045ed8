package io.millrace.jobs;

import io.millrace.core.RunRecord;
import org.jspecify.annotations.Nullable;

/**
 * Hears how a run is going, one call at a time. The calls come on the thread that called the run, except from stages that
 * run side by side, each of which has a thread of its own.
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know Javadoc's @hidden.
public interface RunListener {
    /** The id and the URL are YARN's, and null for a stage that runs in this JVM. */
    default void stageStarted(String stage, @Nullable String applicationId, @Nullable String trackingUrl) {}

    /** {@code fraction} goes from 0 to 1 within each stage. */
    default void progress(String stage, double fraction) {}

    /** A mistake in the settings that does not stop the run. */
    default void warning(String message) {}

    /**
     * The run has so little work left that it will end before compiled code could pay.
     *
     * @hidden
     */
    default void foundTiny() {}

    /** Called once for every run: for one that failed or was killed, just before its exception is thrown. */
    default void finished(RunRecord record) {}
}
