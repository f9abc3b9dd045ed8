package io.millrace.jobs.stage;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.shuffle.BucketWriter;
import io.millrace.columnar.shuffle.ShuffleKey;
import io.millrace.columnar.shuffle.SpillSpace;
import io.millrace.columnar.type.DataType;
import io.millrace.combiners.Aggregation;
import io.millrace.combiners.Lanes;
import io.millrace.core.Metrics;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;

/**
 * Brings together what maps sent for each group, and makes its result.
 *
 * @param buckets each of which has rows of every lane, and so is that many of the shuffle's buckets
 */
public record AggregateShuffle(Aggregation.Spec spec, Phase phase, int reducers, int buckets, int laneCount)
        implements Shuffle {
    /** An aggregate is one shuffle, or two where a group's distinct values are spread. */
    public enum Phase {
        WHOLE_GROUPS,
        /** Gives the states of parts of groups. */
        SPREAD_GROUPS,
        /** Takes those states. */
        MERGE_PARTS;

        public Lanes lanes(Aggregation.Spec spec) {
            return this == MERGE_PARTS ? Lanes.of(spec).merging() : Lanes.of(spec);
        }
    }

    @Override
    public int bucketCount() {
        return buckets * laneCount;
    }

    @Override
    public long key(int route, int input) {
        int bucket = route / laneCount;
        return ShuffleKey.of(bucket % reducers, bucket, route % laneCount);
    }

    @Override
    public BatchSink openRouter(
            int input, int splitIndex, Function<List<DataType>, BucketWriter> writers, Metrics metrics) {
        Lanes lanes = phase.lanes(spec);
        return new Router(lanes.router(buckets, phase == Phase.SPREAD_GROUPS), writers.apply(lanes.types()));
    }

    @Override
    public Bucket openBucket(int bucket, long limitBytes, SpillSpace space, BatchSink results) {
        Lanes lanes = phase.lanes(spec);
        Lanes.Bucket work = lanes.openBucket(
                limitBytes,
                space,
                phase == Phase.SPREAD_GROUPS ? results : states -> results.accept(lanes.finish(states)));
        return new Bucket() {
            @Override
            public void add(int turn, Batch rows) throws IOException {
                work.add(turn, rows);
            }

            @Override
            public void end() throws IOException {
                work.end();
            }
        };
    }

    /** Without keys the last shuffle has one reducer, and it owes one row. */
    @Override
    public void reduceNothing(BatchSink results) throws IOException {
        if (spec.keys().isEmpty() && phase != Phase.SPREAD_GROUPS) {
            results.accept(Lanes.of(spec).resultOfNoRows());
        }
    }

    @Override
    public String toString() {
        return (phase == Phase.SPREAD_GROUPS ? "drop duplicates, then partial aggregate " : "final aggregate ") + spec;
    }
}
