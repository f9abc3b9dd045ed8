package io.millrace.jobs.stage;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.shuffle.BucketWriter;
import io.millrace.columnar.shuffle.ShuffleKey;
import io.millrace.columnar.shuffle.SpillSpace;
import io.millrace.columnar.type.DataType;
import io.millrace.core.Metrics;
import io.millrace.skewjoin.BucketJoin;
import io.millrace.skewjoin.JoinRouter;
import io.millrace.skewjoin.JoinSpec;
import io.millrace.skewjoin.Side;
import io.millrace.skewjoin.SplitPlan;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** Brings the matching rows of two inputs together, and joins them. Input 0 is the left side. */
public record JoinShuffle(JoinSpec spec, SplitPlan plan, int reducers) implements Shuffle {
    private static final int BUILD_TURN = 0;
    private static final int PROBE_TURN = 1;

    @Override
    public int bucketCount() {
        return plan.bucketCount();
    }

    @Override
    public long key(int bucket, int input) {
        int turn = plan.buildSide(bucket) == side(input) ? BUILD_TURN : PROBE_TURN;
        return ShuffleKey.of(plan.reducerOfBucket()[bucket], bucket, turn);
    }

    @Override
    public BatchSink openRouter(
            int input, int splitIndex, Function<List<DataType>, BucketWriter> writers, Metrics metrics) {
        Side side = side(input);
        return new JoinRouter(
                spec, side, plan, splitIndex, writers.apply(spec.input(side).types()), metrics);
    }

    @Override
    public Bucket openBucket(int bucket, long limitBytes, SpillSpace space, BatchSink results) {
        BucketJoin join = new BucketJoin(plan.specOf(bucket, spec), plan.buildSide(bucket), limitBytes, space, results);
        return new Bucket() {
            @Override
            public void add(int turn, Batch batch) throws IOException {
                if (turn == BUILD_TURN) {
                    join.addBuild(batch);
                } else {
                    join.addProbe(batch);
                }
            }

            @Override
            public void end() throws IOException {
                join.end();
            }
        };
    }

    private static Side side(int input) {
        return input == 0 ? Side.LEFT : Side.RIGHT;
    }

    @Override
    public String toString() {
        return spec.type().name().toLowerCase(Locale.ROOT) + " hash join, holding the " + plan.buildSide() + " side";
    }
}
