package io.millrace.jobs.stage;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.hash.KeyHasher;
import io.millrace.columnar.shuffle.BucketWriter;
import io.millrace.columnar.shuffle.ShuffleKey;
import io.millrace.columnar.shuffle.SpillSpace;
import io.millrace.columnar.sort.BucketTop;
import io.millrace.columnar.sort.Top;
import io.millrace.columnar.type.DataType;
import io.millrace.core.Metrics;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;

/** Brings each group's candidates together, and keeps its first rows. */
public record TopShuffle(Top top, int reducers, int bucketCount) implements Shuffle {
    @Override
    public long key(int bucket, int input) {
        return ShuffleKey.of(bucket % reducers, bucket, 0);
    }

    @Override
    public BatchSink openRouter(
            int input, int splitIndex, Function<List<DataType>, BucketWriter> writers, Metrics metrics) {
        KeyHasher hasher = new KeyHasher(top.groupTypes(), 0, bucketCount);
        return new Router(batch -> hasher.buckets(batch.select(top.groupColumns())), writers.apply(top.types()));
    }

    @Override
    public Bucket openBucket(int bucket, long limitBytes, SpillSpace space, BatchSink results) {
        BucketTop first = new BucketTop(top, limitBytes, space);
        return new Bucket() {
            @Override
            public void add(int turn, Batch batch) throws IOException {
                first.add(batch);
            }

            @Override
            public void end() throws IOException {
                first.emit(results);
            }
        };
    }

    @Override
    public String toString() {
        return "keep the first " + top.limit() + (top.groupColumns().isEmpty() ? "" : " of each group");
    }
}
