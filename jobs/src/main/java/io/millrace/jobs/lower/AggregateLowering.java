package io.millrace.jobs.lower;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.hash.KeyTable;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Schema;
import io.millrace.combiners.Aggregation;
import io.millrace.combiners.Lanes;
import io.millrace.core.ByteSize;
import io.millrace.core.Decision;
import io.millrace.jobs.optimize.Cardinalities;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.stage.AggregateShuffle;
import io.millrace.jobs.stage.AggregateShuffle.Phase;
import io.millrace.jobs.stage.Step;
import io.millrace.skewjoin.KeySample;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses the stages of an aggregate, and their sizes. */
final class AggregateLowering {
    private static final long WORTH_A_SAMPLE_BYTES = 8 * ByteSize.MIB;

    /** The share of one reducer's rows that a small group has at most. */
    private static final double SMALL_GROUP_LOAD = 1.0 / 16;

    /** A string that takes no more is a code into a small dictionary. It is quick to sample, and likely has few values. */
    private static final double LABEL_BYTES = Integer.BYTES + 1;

    private final Sizing sizing;
    private final KeySampler sampler;
    private final Stages stages;
    private final StageRunner runner;

    private final @Nullable Cardinalities cardinalities;

    AggregateLowering(Tools tools) {
        sizing = tools.sizing();
        sampler = tools.sampler();
        stages = tools.stages();
        runner = tools.runner();
        cardinalities = tools.cardinalities();
    }

    Flow lower(PlanNode.Aggregate node, Flow input) throws IOException {
        Aggregation.Spec spec = new Aggregation.Spec(keys(node), node.calls());
        Lanes lanes = Lanes.of(spec);
        lanes.decisions().forEach(runner::decided);

        Flow partial = sizing.learned(
                stages.onMapSide(input.then(new Step.PartialAggregate(spec), sentByMaps(input, node, lanes))));
        List<DataType> resultTypes = node.schema().types();
        long reducers = sizing.reducers(partial.estimate().bytes()).value();
        // A lone reducer has whole groups anyway.
        if (!lanes.canSpreadGroups() || reducers == 1 || hasOnlySmallGroups(input, node, lanes, reducers)) {
            return shuffle(partial, spec, Phase.WHOLE_GROUPS, resultTypes).named("aggregate");
        }
        Flow parts = shuffle(partial, spec, Phase.SPREAD_GROUPS, lanes.merging().types())
                .named("distinct");
        return shuffle(stages.onMapSide(parts), spec, Phase.MERGE_PARTS, resultTypes)
                .named("aggregate");
    }

    /** Whole groups then load the reducers evenly, which saves the second shuffle. */
    private boolean hasOnlySmallGroups(Flow input, PlanNode.Aggregate node, Lanes lanes, long reducers)
            throws IOException {
        if (node.keys().isEmpty() || !KeySampler.canSample(input)) {
            return false;
        }
        KeySample sample = sampler.reader(input, node.keys()).orElseThrow().sample(sampler.rowsWanted((int) reducers));
        boolean areSmall = sample.largestShare(lanes.keyTypes()) * reducers <= SMALL_GROUP_LOAD;
        if (areSmall) {
            runner.decided(new Decision(
                    "aggregate.groups", "whole", "no group in a sample is large enough to need several reducers"));
        }
        return areSmall;
    }

    private Estimate sentByMaps(Flow input, PlanNode.Aggregate node, Lanes lanes) throws IOException {
        List<Integer> keys = node.keys();
        Estimate guessed = Estimate.guess(input.estimate().rows(), lanes.types());
        Estimate everyRow =
                guessed.withSize(guessed.rows(), guessed.bytes() + bytesBeyondGuess(input.estimate(), node));
        if (!lanes.sendsOnlyStates()) {
            return everyRow;
        }
        if (keys.isEmpty()) {
            return everyRow.withRows(1);
        }
        boolean hasLabelsForKeys =
                keys.stream().allMatch(key -> input.estimate().columnBytes().get(key) <= LABEL_BYTES);
        if (everyRow.bytes() > WORTH_A_SAMPLE_BYTES && (cardinalities != null || hasLabelsForKeys)) {
            double groups = cardinalities != null ? cardinalities.rows(node) : combinationsOfKeys(node);
            // Every task may meet every group.
            return everyRow.withRows(Math.min(everyRow.rows(), groups * sizing.likelyTasks(input)));
        }
        return sizing.isReducerCountInDoubt(everyRow.bytes()) && KeySampler.canSample(input)
                ? everyRow.withRows(sampler.sample(input, keys).distinctKeysAtMost(lanes.keyTypes()))
                : everyRow;
    }

    private double combinationsOfKeys(PlanNode.Aggregate node) {
        Cardinalities samples = new Cardinalities(sampler.conf());
        double combinations = 1;
        for (int key : node.keys()) {
            combinations *= samples.distinctInTables(node.input(), key);
        }
        return combinations;
    }

    /** Keys, distinct arguments and results such as a {@code max} of text are as long as the input's values. */
    private static double bytesBeyondGuess(Estimate input, PlanNode.Aggregate node) {
        List<Expr> shuffled = new ArrayList<>(keys(node));
        for (int call = 0; call < node.calls().size(); call++) {
            DataType result = node.schema().field(node.keys().size() + call).type();
            if (node.calls().get(call).distinct() || result.isBytes() || result.isNested()) {
                shuffled.addAll(node.calls().get(call).arguments());
            }
        }
        Estimate guessed =
                Estimate.guess(input.rows(), shuffled.stream().map(Expr::type).toList());
        return Math.max(0, input.project(shuffled).bytes() - guessed.bytes());
    }

    private static List<Expr.ColumnRef> keys(PlanNode.Aggregate node) {
        Schema schema = node.input().schema();
        return node.keys().stream()
                .map(key -> new Expr.ColumnRef(
                        key, schema.field(key).name(), schema.field(key).type()))
                .toList();
    }

    private Flow shuffle(Flow sent, Aggregation.Spec spec, Phase phase, List<DataType> outputTypes) {
        Lanes lanes = phase.lanes(spec);
        Estimate rows = sent.estimate();
        boolean isOneGroup = spec.keys().isEmpty() && phase != Phase.SPREAD_GROUPS;
        Sizing.Choice choice = isOneGroup ? new Sizing.Choice(1, "there is one group") : sizing.reducers(rows.bytes());

        int reducers = (int) choice.value();
        double tableBytes = rows.bytes() + rows.rows() * KeyTable.bytesPerKey(lanes.keyTypes());
        int buckets = isOneGroup ? 1 : reducers * sizing.bucketsPerReducer(tableBytes, reducers);
        return Flow.shuffling(
                List.of(sent),
                new AggregateShuffle(spec, phase, reducers, buckets, lanes.count()),
                choice.reason(),
                Estimate.guess(spec.keys().isEmpty() ? buckets : rows.rows(), outputTypes));
    }
}
