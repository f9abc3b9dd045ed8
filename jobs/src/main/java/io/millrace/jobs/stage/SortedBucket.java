package io.millrace.jobs.stage;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.sort.ExternalSorter;
import java.io.IOException;

/** A bucket that gives its rows in order. */
record SortedBucket(ExternalSorter sorter, BatchSink results) implements Shuffle.Bucket {
    @Override
    public void add(int turn, Batch batch) throws IOException {
        sorter.add(batch);
    }

    @Override
    public void end() throws IOException {
        sorter.emit(results);
    }
}
