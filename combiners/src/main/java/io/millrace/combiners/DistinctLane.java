package io.millrace.combiners;

import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.shuffle.SpillSpace;
import io.millrace.columnar.type.DataType;
import io.millrace.core.Decision;
import io.millrace.core.Metrics;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The DISTINCT aggregates of one list of arguments. Keys and arguments cross the shuffle together and lose their duplicates
 * on both sides of it, so one group's values can spread over all reducers. Null stays as a value, which keeps its group
 * alive.
 */
final class DistinctLane implements Lane {
    private final List<AggregateCall> calls;
    private final StateLane pairs;
    private final Aggregation aggregation;

    DistinctLane(List<Operand> keys, List<Operand> arguments, List<AggregateCall> calls) {
        this.calls = calls;
        List<Operand> both = Stream.concat(keys.stream(), arguments.stream()).toList();
        pairs = new StateLane(Aggregation.of(both, List.of()));
        List<Expr.ColumnRef> columns = Lane.columnsOf(both);
        List<Expr.ColumnRef> values = columns.subList(keys.size(), columns.size());
        aggregation = Aggregation.of(
                Lane.unfiltered(columns.subList(0, keys.size())),
                calls.stream().map(call -> over(values, call)).toList());
    }

    private static AggregateCall over(List<Expr.ColumnRef> values, AggregateCall call) {
        List<Expr> arguments = new ArrayList<>(values);
        arguments.addAll(
                call.arguments().subList(values.size(), call.arguments().size()));
        return new AggregateCall(call.function(), arguments, true, null, call.custom());
    }

    @Override
    public List<DataType> types() {
        return pairs.types();
    }

    @Override
    public int meetingColumns() {
        return pairs.meetingColumns();
    }

    /** There are more values than groups. */
    @Override
    public int memoryWeight() {
        return 4;
    }

    @Override
    public Aggregation aggregation() {
        return aggregation;
    }

    @Override
    public BatchSink openMap(long limitBytes, Metrics metrics, BatchSink next) {
        return pairs.openMap(limitBytes, metrics, next);
    }

    @Override
    public BatchSink openBucket(long limitBytes, SpillSpace space, BatchSink states) {
        return pairs.openBucket(limitBytes, space, Lane.mapping(aggregation.compileLift(), states));
    }

    @Override
    public Decision decision() {
        return new Decision(
                "aggregate.distinct",
                "shuffled by group and value",
                "maps drop the duplicates that they see for " + calls
                        + ", and a large group spreads over all reducers");
    }
}
