package io.millrace.combiners;

import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.shuffle.SpillSpace;
import io.millrace.columnar.type.DataType;
import io.millrace.core.Decision;
import io.millrace.core.Metrics;
import java.util.List;
import java.util.stream.Collectors;

/** Aggregates that are made of folds alone. What crosses the shuffle is their partial states. */
record StateLane(Aggregation aggregation) implements Lane {
    @Override
    public List<DataType> types() {
        return aggregation.stateTypes();
    }

    @Override
    public int meetingColumns() {
        return aggregation.keyTypes().size();
    }

    @Override
    public int memoryWeight() {
        return 1;
    }

    @Override
    public BatchSink openMap(long limitBytes, Metrics metrics, BatchSink next) {
        return new PartialAggregator(aggregation, limitBytes, metrics, next);
    }

    @Override
    public BatchSink openBucket(long limitBytes, SpillSpace space, BatchSink states) {
        return new BucketAggregator(aggregation, limitBytes, space, states);
    }

    @Override
    public Decision decision() {
        String reason = aggregation.folds().isEmpty()
                ? "duplicates of a key can be dropped anywhere"
                : aggregation.folds().stream()
                        .map(Fold::name)
                        .distinct()
                        .collect(Collectors.joining(", ", "associative, commutative folds (", ") can merge anywhere"));
        return new Decision("aggregate.partial", "on while keys repeat", reason);
    }
}
