package io.millrace.jobs.stage;

import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.hash.KeyHasher;
import io.millrace.columnar.shuffle.BucketWriter;
import io.millrace.columnar.shuffle.ShuffleKey;
import io.millrace.columnar.shuffle.SpillSpace;
import io.millrace.columnar.sort.ExternalSorter;
import io.millrace.columnar.sort.SortKey;
import io.millrace.columnar.type.DataType;
import io.millrace.core.Metrics;
import java.util.List;
import java.util.function.Function;

/** Brings the rows of each window partition together, in order. */
public record PartitionShuffle(
        List<DataType> types, List<Integer> partition, List<SortKey> keys, int reducers, int bucketCount)
        implements Shuffle {
    public PartitionShuffle {
        types = List.copyOf(types);
        partition = List.copyOf(partition);
        keys = List.copyOf(keys);
    }

    @Override
    public long key(int bucket, int input) {
        return ShuffleKey.of(bucket % reducers, bucket, 0);
    }

    @Override
    public BatchSink openRouter(
            int input, int splitIndex, Function<List<DataType>, BucketWriter> writers, Metrics metrics) {
        KeyHasher hasher = new KeyHasher(partition.stream().map(types::get).toList(), 0, bucketCount);
        return new Router(batch -> hasher.buckets(batch.select(partition)), writers.apply(types));
    }

    @Override
    public Bucket openBucket(int bucket, long limitBytes, SpillSpace space, BatchSink results) {
        return new SortedBucket(new ExternalSorter(types, keys, limitBytes, space), results);
    }

    @Override
    public String toString() {
        return "sort each partition";
    }
}
