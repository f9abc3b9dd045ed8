package io.millrace.jobs.stage;

import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.block.EncodedRows;
import io.millrace.columnar.shuffle.BucketWriter;
import io.millrace.columnar.shuffle.ShuffleKey;
import io.millrace.columnar.shuffle.SpillSpace;
import io.millrace.columnar.sort.ExternalSorter;
import io.millrace.columnar.sort.RangeRouter;
import io.millrace.columnar.sort.SortKey;
import io.millrace.columnar.type.DataType;
import io.millrace.core.Metrics;
import java.util.List;
import java.util.function.Function;

/** Gives each reducer a run of buckets that hold successive ranges, and sorts each. Part files are then in order by name. */
public record RangeShuffle(List<DataType> types, List<SortKey> keys, EncodedRows bounds, int reducers, int bucketCount)
        implements Shuffle {
    public RangeShuffle {
        types = List.copyOf(types);
        keys = List.copyOf(keys);
    }

    @Override
    public long key(int bucket, int input) {
        return ShuffleKey.of(bucket / (bucketCount / reducers), bucket, 0);
    }

    @Override
    public BatchSink openRouter(
            int input, int splitIndex, Function<List<DataType>, BucketWriter> writers, Metrics metrics) {
        RangeRouter ranges = new RangeRouter(
                keys, bounds.decode(keys.stream().map(SortKey::type).toList()), splitIndex);
        return new Router(ranges::buckets, writers.apply(types));
    }

    @Override
    public Bucket openBucket(int bucket, long limitBytes, SpillSpace space, BatchSink results) {
        return new SortedBucket(new ExternalSorter(types, keys, limitBytes, space), results);
    }

    @Override
    public String toString() {
        return "sort each range";
    }
}
