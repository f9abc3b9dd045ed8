package io.millrace.jobs;

import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.type.Schema;
import java.io.IOException;

/** Takes a result that is not written to a folder. It is called only once the whole result is computed. */
@FunctionalInterface
public interface ResultHandler {
    /** Returns the sink for the result's batches, which is finished after the last. */
    BatchSink open(Schema schema) throws IOException;
}
