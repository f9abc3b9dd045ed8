package io.millrace.combiners;

import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.shuffle.SpillSpace;
import io.millrace.columnar.type.DataType;
import io.millrace.core.Decision;
import io.millrace.core.Metrics;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The exact percentiles of one argument. Every row crosses the shuffle, to the one reducer that has its group. */
final class PercentileLane implements Lane {
    private final List<AggregateCall> calls;
    private final List<Operand> keysAndValue;
    private final int keyCount;
    private final @Nullable Aggregation duplicates;
    private final double[] fractions;
    private final Aggregation aggregation;

    PercentileLane(List<Operand> keys, Operand argument, boolean distinct, List<AggregateCall> calls) {
        this.calls = calls;
        keysAndValue = Stream.concat(keys.stream(), Stream.of(argument)).toList();
        keyCount = keys.size();
        duplicates = distinct ? Aggregation.of(keysAndValue, List.of()) : null;
        fractions = calls.stream().mapToDouble(Aggregates::fractionOf).toArray();
        // A group's percentile is found once, so any fold that keeps a lone value carries it to the result.
        aggregation = Aggregation.of(
                Lane.unfiltered(Lane.columnsOf(keys)),
                IntStream.range(0, calls.size())
                        .mapToObj(call -> new AggregateCall(
                                "max", List.of(new Expr.ColumnRef(keyCount + call, "percentile", DataType.DOUBLE))))
                        .toList());
    }

    @Override
    public List<DataType> types() {
        return keysAndValue.stream().map(Operand::type).toList();
    }

    @Override
    public int meetingColumns() {
        return keyCount;
    }

    @Override
    public int memoryWeight() {
        return 0;
    }

    @Override
    public Aggregation aggregation() {
        return aggregation;
    }

    @Override
    public BatchSink openMap(long limitBytes, Metrics metrics, BatchSink next) {
        return Lane.mapping(Operand.compile(keysAndValue), next);
    }

    @Override
    public BatchSink openBucket(long limitBytes, SpillSpace space, BatchSink states) {
        List<Operand> asDoubles = new ArrayList<>(Lane.unfiltered(Lane.columnsOf(keysAndValue)));
        asDoubles.set(keyCount, asDoubles.get(keyCount).as(DataType.DOUBLE));
        long shareBytes = duplicates == null ? limitBytes : limitBytes / 2;
        BatchSink selection = Lane.mapping(
                Operand.compile(asDoubles),
                new BucketPercentiles(aggregation.keyTypes(), fractions, shareBytes, space, states));
        return duplicates == null ? selection : new BucketAggregator(duplicates, shareBytes, space, selection);
    }

    @Override
    public Decision decision() {
        return new Decision(
                "aggregate.combiner",
                "none",
                calls + " cannot be combined and runs without a combiner: an exact percentile needs every value of its"
                        + " group on one reducer. approx_percentile does not");
    }
}
