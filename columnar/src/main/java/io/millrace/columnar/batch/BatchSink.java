package io.millrace.columnar.batch;

import java.io.IOException;

/**
 * A step that rows are pushed into: any number of batches, then {@link #finish()} once, all from one thread. A sink may
 * keep the batches it is given.
 */
@FunctionalInterface
public interface BatchSink {

    /** Takes the next rows. */
    void accept(Batch batch) throws IOException;

    /** Pushes on whatever is held back, then finishes the next step. It is not called after a failure. */
    default void finish() throws IOException {}
}
