package io.millrace.jobs.stage;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.shuffle.BucketWriter;
import io.millrace.columnar.shuffle.ShuffleKey;
import io.millrace.columnar.shuffle.SpillSpace;
import io.millrace.columnar.type.DataType;
import io.millrace.core.Metrics;
import io.millrace.skewjoin.BucketJoin;
import io.millrace.skewjoin.CopyCheck;
import io.millrace.skewjoin.JoinRouter;
import io.millrace.skewjoin.JoinSpec;
import io.millrace.skewjoin.Side;
import io.millrace.skewjoin.SplitPlan;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Brings the matching rows of two inputs together, and joins them. Input 0 is the left side.
 *
 * @param unmatched a join of inputs 2 and 3, in buckets after this one's, that adds the rows which a {@link CopyCheck}
 *     found unmatched
 */
public record JoinShuffle(
        JoinSpec spec,
        SplitPlan plan,
        int reducers,
        @Nullable JoinShuffle unmatched) implements Shuffle {
    private static final int BUILD_TURN = 0;
    private static final int PROBE_TURN = 1;
    private static final int OWN_INPUTS = 2;

    @Override
    public int bucketCount() {
        return plan.bucketCount() + (unmatched == null ? 0 : unmatched.bucketCount());
    }

    /** Each router numbers the buckets of its own join from zero. */
    @Override
    public long key(int bucket, int input) {
        if (input >= OWN_INPUTS) {
            long key = requireNonNull(unmatched).key(bucket, input - OWN_INPUTS);
            return ShuffleKey.of(ShuffleKey.reducer(key), plan.bucketCount() + bucket, ShuffleKey.turn(key));
        }
        int turn = plan.buildSide(bucket) == side(input) ? BUILD_TURN : PROBE_TURN;
        return ShuffleKey.of(plan.reducerOfBucket()[bucket], bucket, turn);
    }

    @Override
    public BatchSink openRouter(
            int input, int splitIndex, Function<List<DataType>, BucketWriter> writers, Metrics metrics) {
        if (input >= OWN_INPUTS) {
            return requireNonNull(unmatched).openRouter(input - OWN_INPUTS, splitIndex, writers, metrics);
        }
        Side side = side(input);
        return new JoinRouter(
                spec, side, plan, splitIndex, writers.apply(spec.input(side).types()), metrics);
    }

    @Override
    public Bucket openBucket(int bucket, long limitBytes, SpillSpace space, BatchSink results) {
        if (bucket >= plan.bucketCount()) {
            return requireNonNull(unmatched).openBucket(bucket - plan.bucketCount(), limitBytes, space, results);
        }
        return inTurns(new BucketJoin(
                spec, plan.duties(bucket, spec.type()), plan.buildSide(bucket), limitBytes, space, results));
    }

    static Bucket inTurns(BucketJoin join) {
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

    static Side side(int input) {
        return input == 0 ? Side.LEFT : Side.RIGHT;
    }

    @Override
    public String toString() {
        return spec.describe() + ", holding the " + plan.buildSide() + " side in a hash table"
                + (unmatched == null ? "" : "; pad the copied rows that no cell matched");
    }
}
