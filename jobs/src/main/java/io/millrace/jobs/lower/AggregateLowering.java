package io.millrace.jobs.lower;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.hash.KeyTable;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Schema;
import io.millrace.combiners.Aggregation;
import io.millrace.combiners.Lanes;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.stage.AggregateShuffle;
import io.millrace.jobs.stage.AggregateShuffle.Phase;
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
        Lanes lanes = Lanes.of(spec);
        lanes.decisions().forEach(runner::decided);

        Flow partial =
                stages.onMapSide(input.then(new Step.PartialAggregate(spec), sentByMaps(input, node.keys(), lanes)));
        List<DataType> resultTypes = node.schema().types();
        // A lone reducer has whole groups anyway.
        if (!lanes.canSpreadGroups()
                || sizing.reducers(partial.estimate().bytes()).value() == 1) {
            return shuffle(partial, spec, Phase.WHOLE_GROUPS, resultTypes).named("aggregate");
        }
        Flow parts = shuffle(partial, spec, Phase.SPREAD_GROUPS, lanes.merging().types())
                .named("distinct");
        return shuffle(stages.onMapSide(parts), spec, Phase.MERGE_PARTS, resultTypes)
                .named("aggregate");
    }

    private Estimate sentByMaps(Flow input, List<Integer> keys, Lanes lanes) throws IOException {
        Estimate everyRow = estimate(input.estimate().rows(), lanes.types());
        if (!lanes.sendsOnlyStates()) {
            return everyRow;
        }
        if (keys.isEmpty()) {
            return everyRow.withRows(1);
        }
        return sizing.isReducerCountInDoubt(everyRow.bytes()) && KeySampler.canSample(input)
                ? everyRow.withRows(rowsLeftByCombining(sampler.sample(input, keys), lanes.keyTypes()))
                : everyRow;
    }

    private Flow shuffle(Flow sent, Aggregation.Spec spec, Phase phase, List<DataType> outputTypes) {
        Lanes lanes = phase.lanes(spec);
        Estimate rows = sent.estimate();
        boolean isOneGroup = spec.keys().isEmpty() && phase != Phase.SPREAD_GROUPS;
        Sizing.Choice choice = isOneGroup ? new Sizing.Choice(1, "there is one group") : sizing.reducers(rows.bytes());
        stages.decide("reducers", Long.toString(choice.value()), choice.reason());
        int reducers = (int) choice.value();
        double tableBytes = rows.bytes() + rows.rows() * KeyTable.bytesPerKey(lanes.keyTypes());
        int buckets = isOneGroup ? 1 : reducers * sizing.bucketsPerReducer(tableBytes, reducers);
        return Flow.shuffling(
                List.of(sent),
                new AggregateShuffle(spec, phase, reducers, buckets, lanes.count()),
                estimate(spec.keys().isEmpty() ? buckets : rows.rows(), outputTypes));
    }

    private static Estimate estimate(double rows, List<DataType> types) {
        return new Estimate(rows, types.stream().map(Estimate::guessBytes).toList());
    }

    /** The share of a sample's rows whose key was new bounds the share that a map, which sees far more, passes on. */
    private static double rowsLeftByCombining(KeySample sample, List<DataType> keyTypes) {
        KeyTable distinct = new KeyTable(keyTypes, 0);
        sample.keys().forEach(distinct::add);
        return distinct.size() * sample.rowsPerSampledRow();
    }
}
