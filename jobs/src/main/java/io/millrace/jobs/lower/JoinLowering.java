package io.millrace.jobs.lower;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.type.DataType;
import io.millrace.core.ByteSize;
import io.millrace.core.Decision;
import io.millrace.formats.Parallel;
import io.millrace.jobs.JoinStrategy;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.stage.CopyCheckShuffle;
import io.millrace.jobs.stage.JoinShuffle;
import io.millrace.jobs.stage.Step;
import io.millrace.skewjoin.CopyCheck;
import io.millrace.skewjoin.Duties;
import io.millrace.skewjoin.JoinSpec;
import io.millrace.skewjoin.JoinTable;
import io.millrace.skewjoin.Side;
import io.millrace.skewjoin.SplitPlan;
import io.millrace.skewjoin.SplitPlanner;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Chooses how the two sides of a join meet: by broadcast, or by a shuffle that splits hot keys. */
final class JoinLowering {
    private static final String STRATEGY = "join.strategy";

    /** The driver scans a side of up to this size sooner than a cluster could start a job for it. */
    private static final long DRIVER_SCAN_BYTES = 256 * ByteSize.MIB;

    private final JoinStrategy strategy;
    private final Machines machines;
    private final Sizing sizing;
    private final KeySampler sampler;
    private final Stages stages;
    private final StageRunner runner;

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
                join.condition(),
                join.output());
        JoinOperand left = new JoinOperand(Side.LEFT, spec, leftFlow, sampler);
        JoinOperand right = new JoinOperand(Side.RIGHT, spec, rightFlow, sampler);
        if (strategy == JoinStrategy.HASH || strategy == JoinStrategy.SKEW) {
            return shuffle(spec, left, right, "given by --strategy");
        }
        Optional<JoinOperand> candidate = broadcastCandidate(spec, left, right);
        if (candidate.isEmpty()) {
            return shuffle(
                    spec,
                    left,
                    right,
                    "a full join keeps the unmatched rows of both sides, so neither can be broadcast");
        }

        JoinOperand small = candidate.get();
        Flow probe = small.side().other().of(left, right).flow();
        long limit = Math.max(0, sizing.broadcastLimit() - probe.broadcastBytes());
        if (small.tableBytes() <= limit || strategy == JoinStrategy.BROADCAST) {
            StageResult table = small.store(stages, fitsDriver(small));
            if (small.tableBytes() <= limit) {
                runner.decided(new Decision(STRATEGY, "broadcast", sizeAgainstLimit(small, limit)));
                return probe.then(
                                new Step.BroadcastJoin(spec, small.side(), table.files(), false),
                                output(spec, left, right, probe.estimate().rows()))
                        .holding(small.tableBytes())
                        .named("join");
            }
        }
        return shuffle(spec, left, right, sizeAgainstLimit(small, limit));
    }

    private boolean fitsDriver(JoinOperand operand) {
        return machines.local() || operand.flow().storedBytes() <= DRIVER_SCAN_BYTES;
    }

    /** No map sees all the candidates of a broadcast row, so it cannot tell whether that row has a match. */
    private Optional<JoinOperand> broadcastCandidate(JoinSpec spec, JoinOperand left, JoinOperand right)
            throws IOException {
        List<JoinOperand> candidates = Stream.of(right, left)
                .filter(operand -> !Duties.of(spec.type()).judges(operand.side()))
                .toList();
        for (JoinOperand candidate : candidates) {
            if ((candidate.isFiltered() || spec.needsOnlyRightKeys())
                    && candidate.tableBytes() > sizing.broadcastLimit()) {
                candidate.estimateFromSample();
            }
        }
        return candidates.stream().min(Comparator.comparingLong(JoinOperand::tableBytes));
    }

    private static String sizeAgainstLimit(JoinOperand operand, long limit) {
        long bytes = operand.tableBytes();
        return "the " + operand.side() + " side takes " + ByteSize.format(bytes) + " as a hash table, "
                + (bytes <= limit ? "within" : "over") + " the " + ByteSize.format(limit) + " allowed for a broadcast";
    }

    private Flow shuffle(JoinSpec spec, JoinOperand left, JoinOperand right, String reason) throws IOException {
        SampledKeys leftKeys = strategy == JoinStrategy.HASH ? null : left.keys();
        SampledKeys rightKeys = leftKeys == null ? null : right.keys();
        boolean splitsKeys = rightKeys != null;
        runner.decided(new Decision(STRATEGY, splitsKeys ? "skew" : "hash", reason));
        if (splitsKeys || left.isFiltered() || right.isFiltered()) {
            Parallel.map(List.of(left, right), 2, operand -> {
                operand.estimateFromSample();
                return operand;
            });
            JoinOperand small = left.rows() < right.rows() ? left : right;
            new RuntimeFilter(sampler.conf(), sizing, stages, runner)
                    .consider(spec.type(), small, small.side().other().of(left, right), fitsDriver(small));
        }

        SkewSurvey survey = splitsKeys
                ? new SkewSurvey(
                        sampler,
                        spec.left().keyTypes(),
                        Map.of(Side.LEFT, requireNonNull(leftKeys), Side.RIGHT, requireNonNull(rightKeys)),
                        histogram -> new SplitPlanner(histogram, spec.type(), spec.condition() != null))
                : null;
        Estimate output = output(
                spec, left, right, survey == null ? Math.max(left.rows(), right.rows()) : survey.estimatedOutputRows());
        Sizing.Choice choice = sizing.reducers(Math.max(
                left.flow().estimate().bytes() + right.flow().estimate().bytes(), output.bytes()));
        int reducers = (int) choice.value();
        JoinOperand build = left.tableBytes() < right.tableBytes() ? left : right;
        int buckets = sizing.bucketsPerReducer((double) build.tableBytes(), reducers);
        SplitPlan plan = SplitPlan.unsplit(reducers, buckets, build.side());
        if (survey != null) {
            SplitPlanner.Result planned = survey.plan(reducers, buckets, build.side());
            runner.decided(HotKeys.describe(planned, spec, survey));
            plan = planned.plan();
        }

        JoinShuffle shuffle = new JoinShuffle(spec, plan, reducers, null);
        Flow joined = plan.needsCopyCheck()
                ? withCopyCheck(shuffle, left, right, output)
                : Flow.shuffling(List.of(left.flow(), right.flow()), shuffle, output);
        stages.decide("reducers", Long.toString(choice.value()), choice.reason());
        return joined.named("join");
    }

    /**
     * Runs the check first, and gives the join its verdicts as two more inputs. So the joined rows, which may be very
     * many, are never stored in between, and later steps still share the join's reducers.
     */
    private Flow withCopyCheck(JoinShuffle join, JoinOperand left, JoinOperand right, Estimate output)
            throws IOException {
        runner.decided(
                new Decision(
                        "join.copy-check",
                        "on",
                        "a copied row may meet the condition in one cell only, so a stage of its own finds those that meet it in none"));
        for (JoinOperand operand : List.of(left, right)) {
            if (operand.readsText()) {
                operand.store(stages, false);
            }
        }
        List<Double> verdictBytes = new ArrayList<>(output.columnBytes());
        verdictBytes.addAll(Collections.nCopies(2, (double) Long.BYTES));
        stages.decide("reducers", Integer.toString(join.reducers()), "those of the join");
        Flow verdicts = stages.onMapSide(Flow.shuffling(
                        List.of(left.flow(), right.flow()),
                        new CopyCheckShuffle(join),
                        new Estimate(Math.min(left.rows(), right.rows()), verdictBytes))
                .named("check the copied rows"));

        JoinSpec padding = new CopyCheck(join.spec(), join.plan()).suspectsNotCleared();
        List<Expr> suspects = new ArrayList<>();
        for (DataType type : padding.left().types()) {
            suspects.add(new Expr.ColumnRef(
                    suspects.size(),
                    suspects.size() < padding.output().size() ? "column " + (suspects.size() + 1) : "unmatched row",
                    type));
        }
        List<Expr> cleared = List.of(new Expr.ColumnRef(suspects.size(), "matched row", DataType.BIGINT));
        int buckets = sizing.bucketsPerReducer(
                (double) JoinTable.peakBytes(
                        padding.right(), (long) verdicts.estimate().rows(), 0),
                join.reducers());
        JoinShuffle unmatched = new JoinShuffle(
                padding, SplitPlan.unsplit(join.reducers(), buckets, Side.RIGHT), join.reducers(), null);
        return Flow.shuffling(
                List.of(left.flow(), right.flow(), withId(verdicts, suspects), withId(verdicts, cleared)),
                new JoinShuffle(join.spec(), join.plan(), join.reducers(), unmatched),
                output);
    }

    /** These columns of the verdicts in which the last of them is not null. */
    private static Flow withId(Flow verdicts, List<Expr> columns) {
        Expr hasId = Expressions.call("is_not_null", List.of(columns.get(columns.size() - 1)));
        return verdicts.then(new Step.Filter(hasId), verdicts.estimate())
                .then(new Step.Project(columns), verdicts.estimate().project(columns));
    }

    private static Estimate output(JoinSpec spec, JoinOperand left, JoinOperand right, double rows) {
        List<Double> both = new ArrayList<>(left.flow().estimate().columnBytes());
        both.addAll(right.flow().estimate().columnBytes());
        return new Estimate(rows, spec.output().stream().map(both::get).toList());
    }
}
