package io.millrace.jobs.lower;

import io.millrace.core.ByteSize;
import io.millrace.core.Decision;
import io.millrace.jobs.JoinStrategy;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.stage.JoinShuffle;
import io.millrace.jobs.stage.Step;
import io.millrace.skewjoin.JoinSpec;
import io.millrace.skewjoin.JoinTable;
import io.millrace.skewjoin.KeyHistogram;
import io.millrace.skewjoin.KeySample;
import io.millrace.skewjoin.Side;
import io.millrace.skewjoin.SplitPlan;
import io.millrace.skewjoin.SplitPlanner;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses how the two sides of a join meet: by broadcast, or by a shuffle that splits hot keys. */
final class JoinLowering {
    private static final String STRATEGY = "join.strategy";

    /** The driver scans a broadcast side of up to this size sooner than a cluster could start a job for it. */
    private static final long DRIVER_SCAN_BYTES = 256 * ByteSize.MIB;

    private final JoinStrategy strategy;
    private final Machines machines;
    private final Sizing sizing;
    private final KeySampler sampler;
    private final Stages stages;
    private final StageRunner runner;

    /** One side, which is sampled at most once. */
    private final class Operand {
        final Side side;
        final JoinSpec.Input input;
        Flow flow;
        private @Nullable KeySample sample;

        Operand(Side side, JoinSpec spec, Flow flow) {
            this.side = side;
            this.input = spec.input(side);
            this.flow = flow;
        }

        /** Also corrects the flow's estimate for its filters. */
        KeySample sample() throws IOException {
            if (sample == null) {
                sample = sampler.sample(flow, input.keys());
                flow = flow.withRows(sample.estimatedRows());
            }
            return sample;
        }

        boolean isFiltered() {
            return flow.onlyInput().steps().stream().anyMatch(Step.Filter.class::isInstance);
        }

        long tableBytes() {
            return JoinTable.peakBytes(
                    input, (long) flow.estimate().rows(), (long) flow.estimate().bytes());
        }
    }

    JoinLowering(
            JoinStrategy strategy,
            Machines machines,
            Sizing sizing,
            KeySampler sampler,
            Stages stages,
            StageRunner runner) {
        this.strategy = strategy;
        this.machines = machines;
        this.sizing = sizing;
        this.sampler = sampler;
        this.stages = stages;
        this.runner = runner;
    }

    /** Both flows are on the map side. */
    Flow lower(PlanNode.Join join, Flow leftFlow, Flow rightFlow) throws IOException {
        JoinSpec spec = new JoinSpec(
                join.type(),
                new JoinSpec.Input(join.left().schema().types(), join.leftKeys()),
                new JoinSpec.Input(join.right().schema().types(), join.rightKeys()),
                join.output());
        Operand left = new Operand(Side.LEFT, spec, leftFlow);
        Operand right = new Operand(Side.RIGHT, spec, rightFlow);
        String reason = "given by --strategy";
        if (strategy == JoinStrategy.AUTO || strategy == JoinStrategy.BROADCAST) {
            Operand small = broadcastCandidate(spec, left, right);
            long limit = sizing.broadcastLimit();
            long bytes = small.tableBytes();
            if (bytes <= limit || strategy == JoinStrategy.BROADCAST) {
                boolean inDriver = machines.local() || small.flow.storedBytes() <= DRIVER_SCAN_BYTES;
                StageResult table = stages.toBlocks(small.flow.named("collect the " + small.side + " side"), inDriver);
                bytes = JoinTable.peakBytes(small.input, table.rows(), table.blockBytes());
                if (bytes <= limit) {
                    runner.decided(new Decision(STRATEGY, "broadcast", sizeAgainstLimit(small, bytes, limit)));
                    Flow probe = small.side.other().of(left, right).flow;
                    return probe.then(
                                    new Step.BroadcastJoin(spec, small.side, table.files()),
                                    output(spec, left, right, probe.estimate().rows()))
                            .holding(bytes)
                            .named("join");
                }
            }
            reason = sizeAgainstLimit(small, bytes, limit);
        }
        return shuffle(spec, left, right, reason).named("join");
    }

    /** A map cannot tell that a broadcast row matches nowhere, so a preserved side is never broadcast. */
    private Operand broadcastCandidate(JoinSpec spec, Operand left, Operand right) throws IOException {
        List<Operand> candidates = Stream.of(right, left)
                .filter(operand -> !spec.type().preserves(operand.side))
                .toList();
        for (Operand candidate : candidates) {
            if (candidate.isFiltered()
                    && candidate.tableBytes() > sizing.broadcastLimit()
                    && KeySampler.canSample(candidate.flow)) {
                candidate.sample();
            }
        }
        return Collections.min(candidates, Comparator.comparingLong(Operand::tableBytes));
    }

    private static String sizeAgainstLimit(Operand operand, long bytes, long limit) {
        return "the " + operand.side + " side takes " + ByteSize.format(bytes) + " as a hash table, "
                + (bytes <= limit ? "within" : "over") + " the " + ByteSize.format(limit) + " allowed for a broadcast";
    }

    private Flow shuffle(JoinSpec spec, Operand left, Operand right, String reason) throws IOException {
        boolean splitsKeys =
                strategy != JoinStrategy.HASH && KeySampler.canSample(left.flow) && KeySampler.canSample(right.flow);
        runner.decided(new Decision(STRATEGY, splitsKeys ? "skew" : "hash", reason));
        SplitPlanner planner = splitsKeys
                ? new SplitPlanner(new KeyHistogram(spec.left().keyTypes(), left.sample(), right.sample()), spec.type())
                : null;
        double rows = planner == null
                ? Math.max(left.flow.estimate().rows(), right.flow.estimate().rows())
                : planner.estimatedOutputRows();
        Estimate output = output(spec, left, right, rows);

        Sizing.Choice choice = sizing.reducers(
                Math.max(left.flow.estimate().bytes() + right.flow.estimate().bytes(), output.bytes()));
        stages.decide("reducers", Long.toString(choice.value()), choice.reason());
        int reducers = (int) choice.value();
        Operand build = left.tableBytes() < right.tableBytes() ? left : right;
        int buckets = sizing.bucketsPerReducer((double) build.tableBytes(), reducers);
        SplitPlan plan = SplitPlan.unsplit(reducers, buckets, build.side);
        if (planner != null) {
            SplitPlanner.Result planned = planner.plan(reducers, buckets, build.side);
            runner.decided(HotKeys.describe(planned, spec, left.sample(), right.sample()));
            plan = planned.plan();
        }
        return Flow.shuffling(List.of(left.flow, right.flow), new JoinShuffle(spec, plan, reducers), output);
    }

    private static Estimate output(JoinSpec spec, Operand left, Operand right, double rows) {
        List<Double> both = new ArrayList<>(left.flow.estimate().columnBytes());
        both.addAll(right.flow.estimate().columnBytes());
        return new Estimate(rows, spec.output().stream().map(both::get).toList());
    }
}
