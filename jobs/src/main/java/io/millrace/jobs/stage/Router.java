package io.millrace.jobs.stage;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.shuffle.BucketWriter;
import java.io.IOException;
import java.util.function.Function;

/** The last step of a map whose rows each go to one bucket. */
record Router(Function<Batch, int[]> bucketsOf, BucketWriter writer) implements BatchSink {
    @Override
    public void accept(Batch batch) throws IOException {
        writer.add(batch, bucketsOf.apply(batch));
    }

    @Override
    public void finish() throws IOException {
        writer.flush();
    }
}
