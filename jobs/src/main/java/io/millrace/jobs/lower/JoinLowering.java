package io.millrace.jobs.lower;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.type.DataType;
import io.millrace.core.ByteSize;
import io.millrace.core.Decision;
import io.millrace.core.PlanFacts;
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
import org.jspecify.annotations.Nullable;

/** Chooses how the two sides of a join meet: by broadcast, or by a shuffle that splits hot keys. */
final class JoinLowering {
    private static final String STRATEGY = "join.strategy";

    private final JoinStrategy strategy;
    private final Tools tools;
    private final Sizing sizing;
    private final KeySampler sampler;
    private final Stages stages;
    private final StageRunner runner;

    JoinLowering(JoinStrategy strategy, Tools tools) {
        this.strategy = strategy;
        this.tools = tools;
        sizing = tools.sizing();
        sampler = tools.sampler();
        stages = tools.stages();
        runner = tools.runner();
    }

    static JoinSpec spec(PlanNode.Join join) {
        return new JoinSpec(
                join.type(),
                new JoinSpec.Input(join.left().schema().types(), join.leftKeys()),
                new JoinSpec.Input(join.right().schema().types(), join.rightKeys()),
                join.condition(),
                join.output());
    }

    /** Both flows are on the map side. */
    Flow lower(PlanNode.Join join, Flow leftFlow, Flow rightFlow) throws IOException {
        JoinSpec spec = spec(join);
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
            small.store(stages, true);
            if (small.tableBytes() <= limit) {
                Estimate output =
                        output(spec, left.flow(), right.flow(), probe.estimate().rows());
                return broadcast(spec, small.side(), small.flow(), small.tableBytes(), limit, probe, output);
            }
        }
        return shuffle(spec, left, right, sizeAgainstLimit(small.side(), small.tableBytes(), limit));
    }

    /** Joins the probe's rows, in the tasks that they are in, with a stored table. */
    Flow broadcast(JoinSpec spec, Side side, Flow table, long tableBytes, long limit, Flow probe, Estimate output) {
        runner.decided(new Decision(STRATEGY, "broadcast", sizeAgainstLimit(side, tableBytes, limit)));
        return probe.then(
                        new Step.BroadcastJoin(
                                spec,
                                side,
                                table.result().orElseThrow().files(),
                                false,
                                table.onlyInput().source().identity()),
                        output)
                .holding(tableBytes)
                .joined();
    }

    /** Shuffles two flows of a query, which are on the map side, pruned and well estimated. */
    Flow shuffle(JoinSpec spec, Flow leftFlow, Flow rightFlow, double outputRows, String reason) throws IOException {
        double bytes = Math.max(
                leftFlow.estimate().bytes() + rightFlow.estimate().bytes(),
                work(output(spec, leftFlow, rightFlow, outputRows)));
        boolean mayBeUneven = sizing.reducers(bytes).value() > 1;
        JoinOperand left = operand(Side.LEFT, spec, leftFlow, mayBeUneven);
        JoinOperand right = operand(Side.RIGHT, spec, rightFlow, mayBeUneven);
        SkewSurvey survey = mayBeUneven ? survey(spec, left, right) : null;
        runner.decided(new Decision(STRATEGY, mayBeUneven ? "skew" : "hash", reason));
        return shuffle(spec, left, right, survey, outputRows);
    }

    /** Keys that only running the flow can give are stored, so that hot ones can be found. */
    private JoinOperand operand(Side side, JoinSpec spec, Flow flow, boolean isSampled) throws IOException {
        JoinOperand operand = new JoinOperand(side, spec, flow, sampler);
        return isSampled && !flow.readsEstimate() && operand.keys() == null
                ? new JoinOperand(side, spec, stages.stored(flow), sampler)
                : operand;
    }

    private @Nullable SkewSurvey survey(JoinSpec spec, JoinOperand left, JoinOperand right) throws IOException {
        SampledKeys leftKeys = left.keys();
        SampledKeys rightKeys = right.keys();
        return leftKeys == null || rightKeys == null
                ? null
                : new SkewSurvey(
                        sampler,
                        spec.left().keyTypes(),
                        Map.of(Side.LEFT, leftKeys, Side.RIGHT, rightKeys),
                        histogram -> new SplitPlanner(histogram, spec.type(), spec.condition() != null));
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

    static String sizeAgainstLimit(Side side, long bytes, long limit) {
        return "the " + side + " side takes " + ByteSize.format(bytes) + " as a hash table, "
                + (bytes <= limit ? "within" : "over") + " the " + ByteSize.format(limit) + " allowed for a broadcast";
    }

    private Flow shuffle(JoinSpec spec, JoinOperand left, JoinOperand right, String reason) throws IOException {
        boolean splitsKeys = strategy != JoinStrategy.HASH && left.keys() != null && right.keys() != null;
        runner.decided(new Decision(STRATEGY, splitsKeys ? "skew" : "hash", reason));
        if (splitsKeys || left.isFiltered() || right.isFiltered()) {
            Parallel.map(List.of(left, right), 2, operand -> {
                operand.estimateFromSample();
                return operand;
            });
            JoinOperand small = left.rows() < right.rows() ? left : right;
            new RuntimeFilter(tools)
                    .consider(spec.type(), small, small.side().other().of(left, right));
        }
        SkewSurvey survey = splitsKeys ? survey(spec, left, right) : null;
        return shuffle(
                spec,
                left,
                right,
                survey,
                survey == null ? Math.max(left.rows(), right.rows()) : survey.estimatedOutputRows());
    }

    private Flow shuffle(
            JoinSpec spec, JoinOperand left, JoinOperand right, @Nullable SkewSurvey survey, double outputRows)
            throws IOException {
        Estimate output = output(spec, left.flow(), right.flow(), outputRows);
        double sentBytes = sizing.precedent(List.of(left.flow(), right.flow()))
                .map(Precedent::bytes)
                .orElseGet(() ->
                        left.flow().estimate().bytes() + right.flow().estimate().bytes());
        Sizing.Choice choice = sizing.reducers(Math.max(sentBytes, work(output)));
        int reducers = (int) choice.value();
        JoinOperand build = left.tableBytes() < right.tableBytes() ? left : right;
        int buckets = sizing.bucketsPerReducer((double) build.tableBytes(), reducers);
        SplitPlan plan = SplitPlan.unsplit(reducers, buckets, build.side());
        SplitPlanner.Result planned = survey == null ? null : survey.plan(reducers, buckets, build.side());
        if (survey != null && planned != null) {
            runner.decided(HotKeys.describe(planned, spec, survey));
            plan = planned.plan();
        }
        PlanFacts.KeyHistogram keys =
                survey == null || planned == null ? null : HotKeys.histogram(planned, spec, survey);
        JoinShuffle shuffle = new JoinShuffle(spec, plan, reducers, null);
        Flow joined = plan.needsCopyCheck()
                ? withCopyCheck(shuffle, left, right, output)
                : Flow.shuffling(List.of(left.flow(), right.flow()), shuffle, choice.reason(), output);
        return joined.withExchange(was -> new Flow.Exchange(
                        was.shuffle(),
                        choice.reason(),
                        shuffle.plan().needsCopyCheck() ? was.bytes() : sentBytes,
                        keys))
                .joined();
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
            if (operand.flow().readsText()) {
                operand.store(stages, false);
            }
        }
        List<Double> verdictBytes = new ArrayList<>(output.columnBytes());
        verdictBytes.addAll(Collections.nCopies(2, (double) Long.BYTES));
        String reason = "those of the join";
        Flow verdicts = stages.onMapSide(Flow.shuffling(
                        List.of(left.flow(), right.flow()),
                        new CopyCheckShuffle(join),
                        reason,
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
                reason,
                output);
    }

    /** These columns of the verdicts in which the last of them is not null. */
    private static Flow withId(Flow verdicts, List<Expr> columns) {
        Expr hasId = Expressions.call("is_not_null", List.of(columns.get(columns.size() - 1)));
        return verdicts.then(new Step.Filter(hasId), verdicts.estimate())
                .then(new Step.Project(columns), verdicts.estimate().project(columns));
    }

    static Estimate output(JoinSpec spec, Flow left, Flow right, double rows) {
        List<Double> both = new ArrayList<>(left.estimate().columnBytes());
        both.addAll(right.estimate().columnBytes());
        return new Estimate(rows, spec.output().stream().map(both::get).toList());
    }

    /** The bytes that a join's output weighs. Pairs take time even if only their count is wanted. */
    static double work(Estimate output) {
        return Math.max(output.bytes(), output.rows() * Long.BYTES);
    }
}
