package io.millrace.jobs.lower;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.hash.KeyTable;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Schema;
import io.millrace.combiners.Aggregation;
import io.millrace.core.Decision;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.stage.AggregateShuffle;
import io.millrace.jobs.stage.Step;
import io.millrace.skewjoin.KeySample;
import java.io.IOException;
import java.util.List;

/** Chooses the stages of an aggregate, and their sizes. */
final class AggregateLowering {
    private final Sizing sizing;
    private final KeySampler sampler;
    private final Stages stages;
    private final StageRunner runner;

    AggregateLowering(Sizing sizing, KeySampler sampler, Stages stages, StageRunner runner) {
        this.sizing = sizing;
        this.sampler = sampler;
        this.stages = stages;
        this.runner = runner;
    }

    Flow lower(PlanNode.Aggregate node, Flow input) throws IOException {
        Schema schema = node.input().schema();
        List<Expr.ColumnRef> keys = node.keys().stream()
                .map(key -> new Expr.ColumnRef(
                        key, schema.field(key).name(), schema.field(key).type()))
                .toList();
        Aggregation.Spec spec = new Aggregation.Spec(keys, node.calls());
        Aggregation aggregation = new Aggregation(spec);
        int bytesPerKey = KeyTable.bytesPerKey(aggregation.keyTypes());
        runner.decided(new Decision("aggregate.partial", "on while keys repeat", aggregation.describeAlgebra()));

        Estimate everyRow = new Estimate(
                input.estimate().rows(),
                aggregation.stateTypes().stream().map(Estimate::guessBytes).toList());
        Estimate states = keys.isEmpty() ? everyRow.withRows(1) : everyRow;
        if (sizing.isReducerCountInDoubt(states.bytes()) && KeySampler.canSample(input)) {
            states = states.withRows(rowsLeftByCombining(sampler.sample(input, node.keys()), aggregation.keyTypes()));
        }
        Flow partial = stages.onMapSide(input.then(new Step.PartialAggregate(spec), states));

        Sizing.Choice choice = keys.isEmpty()
                ? new Sizing.Choice(1, "there is one group")
                : sizing.reducers(partial.estimate().bytes());
        stages.decide("reducers", Long.toString(choice.value()), choice.reason());
        int reducers = (int) choice.value();
        double tableBytes = partial.estimate().bytes() + partial.estimate().rows() * bytesPerKey;
        int buckets = keys.isEmpty() ? 1 : reducers * sizing.bucketsPerReducer(tableBytes, reducers);
        Estimate result = new Estimate(
                partial.estimate().rows(),
                node.schema().types().stream().map(Estimate::guessBytes).toList());
        return Flow.shuffling(List.of(partial), new AggregateShuffle(spec, reducers, buckets), result)
                .named("aggregate");
    }

    /** The share of a sample's rows whose key was new bounds the share that a map, which sees far more, passes on. */
    private static double rowsLeftByCombining(KeySample sample, List<DataType> keyTypes) {
        KeyTable distinct = new KeyTable(keyTypes, 0);
        sample.keys().forEach(distinct::add);
        return distinct.size() * sample.rowsPerSampledRow();
    }
}
