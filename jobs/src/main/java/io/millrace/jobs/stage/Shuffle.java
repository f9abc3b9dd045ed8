package io.millrace.jobs.stage;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.shuffle.BucketWriter;
import io.millrace.columnar.shuffle.ShuffleKey;
import io.millrace.columnar.shuffle.SpillSpace;
import io.millrace.columnar.type.DataType;
import io.millrace.core.Metrics;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.function.Function;

/**
 * The exchange in the middle of a job: how maps sort rows into buckets, and what a reducer does with one bucket. Its
 * {@code toString} is its line in {@code --explain}.
 */
public sealed interface Shuffle extends Serializable
        permits AggregateShuffle, CopyCheckShuffle, JoinShuffle, PartitionShuffle, RangeShuffle, TopShuffle {
    int reducers();

    int bucketCount();

    /** The {@link ShuffleKey} for a block of one input in one bucket. */
    long key(int bucket, int input);

    /** The last step of a map. {@code writers} makes the writer for rows of the given types. */
    BatchSink openRouter(int input, int splitIndex, Function<List<DataType>, BucketWriter> writers, Metrics metrics);

    /** Starts a bucket, whose results go to a sink that it does not finish. */
    Bucket openBucket(int bucket, long limitBytes, SpillSpace space, BatchSink results);

    /** Called in a reducer that got no block at all. */
    default void reduceNothing(BatchSink results) throws IOException {}

    /** The reducer's work on one bucket. Batches arrive in the order of their turn, and otherwise in any order. */
    interface Bucket {
        void add(int turn, Batch batch) throws IOException;

        void end() throws IOException;
    }
}
