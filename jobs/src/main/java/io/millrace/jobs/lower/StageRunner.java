package io.millrace.jobs.lower;

import io.millrace.core.Decision;
import java.io.IOException;

/** Takes each stage as it is lowered: to run it, or to explain it. */
public interface StageRunner {
    /** Returns when the stage's output exists. */
    StageResult run(Stage stage) throws IOException;

    void decided(Decision decision);

    /** Whether several threads may call it at once. */
    default boolean isConcurrent() {
        return false;
    }
}
