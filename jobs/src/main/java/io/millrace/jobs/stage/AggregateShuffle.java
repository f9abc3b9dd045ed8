package io.millrace.jobs.stage;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.hash.KeyHasher;
import io.millrace.columnar.shuffle.BucketWriter;
import io.millrace.columnar.shuffle.ShuffleKey;
import io.millrace.columnar.shuffle.SpillSpace;
import io.millrace.columnar.type.DataType;
import io.millrace.combiners.Aggregation;
import io.millrace.combiners.BucketAggregator;
import io.millrace.core.Metric;
import io.millrace.core.Metrics;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;

/** Brings the partial states of each key together, and finishes them. */
public record AggregateShuffle(Aggregation.Spec spec, int reducers, int bucketCount) implements Shuffle {
    @Override
    public long key(int bucket, int input) {
        return ShuffleKey.of(bucket % reducers, bucket, 0);
    }

    @Override
    public BatchSink openRouter(
            int input, int splitIndex, Function<List<DataType>, BucketWriter> writers, Metrics metrics) {
        Aggregation aggregation = new Aggregation(spec);
        List<Integer> keys = aggregation.stateKeys();
        KeyHasher hasher = new KeyHasher(aggregation.keyTypes(), 0, bucketCount);
        BucketWriter writer = writers.apply(aggregation.stateTypes());
        return new BatchSink() {
            @Override
            public void accept(Batch states) throws IOException {
                writer.add(states, hasher.buckets(states.select(keys)));
            }

            @Override
            public void finish() throws IOException {
                writer.flush();
                metrics.add(Metric.SHUFFLED_ROWS, writer.rows());
            }
        };
    }

    @Override
    public Bucket openBucket(int bucket, long limitBytes, SpillSpace space, BatchSink results) {
        BucketAggregator aggregator = new BucketAggregator(new Aggregation(spec), limitBytes, space, results);
        return new Bucket() {
            @Override
            public void add(int turn, Batch states) throws IOException {
                aggregator.add(states);
            }

            @Override
            public void end() throws IOException {
                aggregator.end();
            }
        };
    }

    /** Without keys there is one reducer, and it owes one row. */
    @Override
    public void reduceNothing(BatchSink results) throws IOException {
        if (spec.keys().isEmpty()) {
            results.accept(new Aggregation(spec).resultOfNoRows());
        }
    }

    @Override
    public String toString() {
        return "final aggregate " + spec;
    }
}
