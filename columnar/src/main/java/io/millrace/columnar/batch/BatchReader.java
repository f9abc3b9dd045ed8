package io.millrace.columnar.batch;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A source that rows are pulled from, by one thread. */
public interface BatchReader extends Closeable {
    /** The next batch, which is never empty and stays valid for good, or null at the end. */
    @Nullable
    Batch next() throws IOException;

    /** The share of the input that has been returned, from 0 to 1. */
    double progress();

    /** Pushes every remaining batch into the sink, without finishing it. */
    default void drainTo(BatchSink sink) throws IOException {
        for (Batch batch = next(); batch != null; batch = next()) {
            sink.accept(batch);
        }
    }
}
