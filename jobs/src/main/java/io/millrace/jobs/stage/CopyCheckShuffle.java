package io.millrace.jobs.stage;

import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.shuffle.BucketWriter;
import io.millrace.columnar.shuffle.SpillSpace;
import io.millrace.columnar.type.DataType;
import io.millrace.core.Metrics;
import io.millrace.skewjoin.CopyCheck;
import java.util.List;
import java.util.function.Function;

/** Runs the {@link CopyCheck} of a join, in that join's buckets. */
public record CopyCheckShuffle(JoinShuffle join) implements Shuffle {
    @Override
    public int reducers() {
        return join.reducers();
    }

    @Override
    public int bucketCount() {
        return join.bucketCount();
    }

    @Override
    public long key(int bucket, int input) {
        return join.key(bucket, input);
    }

    @Override
    public BatchSink openRouter(
            int input, int splitIndex, Function<List<DataType>, BucketWriter> writers, Metrics metrics) {
        return new CopyCheck(join.spec(), join.plan())
                .openRouter(JoinShuffle.side(input), splitIndex, writers, metrics);
    }

    @Override
    public Bucket openBucket(int bucket, long limitBytes, SpillSpace space, BatchSink results) {
        return JoinShuffle.inTurns(
                new CopyCheck(join.spec(), join.plan()).openCell(bucket, limitBytes, space, results));
    }

    @Override
    public String toString() {
        return "find the cells in which each copied row of a hot key meets "
                + join.spec().condition();
    }
}
