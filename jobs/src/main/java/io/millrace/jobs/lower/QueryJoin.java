package io.millrace.jobs.lower;

import static java.util.Objects.requireNonNull;

import io.millrace.core.ByteSize;
import io.millrace.jobs.optimize.Cardinalities;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.stage.Step;
import io.millrace.skewjoin.Duties;
import io.millrace.skewjoin.JoinSpec;
import io.millrace.skewjoin.JoinTable;
import io.millrace.skewjoin.JoinType;
import io.millrace.skewjoin.Side;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Lowers one join of a query. The side that should be smaller is computed first, so that its true size decides whether it
 * is broadcast, and its keys can prune the other side before that side's own joins and aggregates.
 */
final class QueryJoin {
    /** A filter that passes more of the other side than this is not worth its probes. */
    private static final double MAX_PASSING_SHARE = 0.5;
    /** A side may turn out this much smaller than its estimate, so it is still worth collecting. */
    private static final double DOUBT = 2;
    /** A table beyond this size is built by one thread and misses the cache, so it must save a larger shuffle. */
    private static final long CHEAP_TABLE_BYTES = 128 * ByteSize.MIB;

    private static final long MANY_PAIRS = 200_000_000;
    private static final int MANY_PAIRS_PER_ROW = 100;

    private final PlanNode.Join join;
    private final JoinSpec spec;
    private final PlanWalk walk;
    private final JoinLowering joins;
    private final Tools tools;
    private final Cardinalities cardinalities;
    private final Operand left;
    private final Operand right;
    private double outputRows;

    /** One side: a plan at first, then a flow. */
    private final class Operand {
        final Side side;
        final PlanNode plan;
        final List<Pruning> prunings;
        double rows;

        @Nullable
        Flow flow;

        Operand(Side side, List<Pruning> fromAbove) {
            this.side = side;
            plan = side.of(join.left(), join.right());
            prunings = new ArrayList<>(Pruning.into(join, side.ordinal(), fromAbove));
            rows = Math.max(1, cardinalities.rows(plan) * Pruning.passingShare(prunings));
        }

        Flow flow() {
            return requireNonNull(flow);
        }

        Operand other() {
            return side.other().of(left, right);
        }

        double keys() {
            return Math.min(rows, cardinalities.distinct(plan, spec.input(side).keys()));
        }

        boolean dropsRepeats() {
            return side == Side.RIGHT && spec.needsOnlyRightKeys();
        }

        long tableBytes() {
            Optional<StageResult> stored = flow == null ? Optional.empty() : flow.result();
            double held = dropsRepeats() ? Math.min(rows, DOUBT * keys()) : rows;
            double rowBytes = plan.schema().types().stream()
                    .mapToDouble(Estimate::guessBytes)
                    .sum();
            return stored.map(result -> JoinTable.peakBytes(spec.input(side), result.rows(), result.blockBytes()))
                    .orElse(JoinTable.peakBytes(
                            spec.input(side), (long) Math.min(held, 1e15), (long) Math.min(held * rowBytes, 1e17)));
        }

        /** No task sees all the candidates of a broadcast row, so none can tell whether that row has a match. */
        boolean mayBeBroadcast(double doubt) {
            return !Duties.of(spec.type()).judges(side)
                    && tableBytes() <= doubt * tools.sizing().broadcastLimit();
        }

        void lower(boolean isProbedOnly) throws IOException {
            Flow lowered = walk.lower(plan, isProbedOnly ? prunings : Pruning.paying(prunings));
            rows = lowered.result().isPresent()
                    ? lowered.estimate().rows()
                    : Math.min(rows, lowered.estimate().rows());
            flow = lowered.withRows(rows);
        }

        void store() throws IOException {
            if (flow().result().isEmpty()) {
                Flow once = dropsRepeats()
                        ? flow().then(new Step.DropRepeats(spec.input(side)), flow().estimate())
                        : flow();
                flow = tools.stages().collected(once.named("collect the " + side + " side"));
                rows = flow.estimate().rows();
            }
        }
    }

    QueryJoin(
            PlanNode.Join join,
            List<Pruning> prunings,
            PlanWalk walk,
            JoinLowering joins,
            Tools tools,
            Cardinalities cardinalities) {
        this.join = join;
        this.spec = JoinLowering.spec(join);
        this.walk = walk;
        this.joins = joins;
        this.tools = tools;
        this.cardinalities = cardinalities;
        left = new Operand(Side.LEFT, prunings);
        right = new Operand(Side.RIGHT, prunings);
        outputRows = cardinalities.rows(join)
                * Math.min(Pruning.passingShare(left.prunings), Pruning.passingShare(right.prunings));
    }

    Flow lower() throws IOException {
        Operand small = left.tableBytes() < right.tableBytes() ? left : right;
        Operand large = small.other();
        boolean isHeld = small.mayBeBroadcast(DOUBT);
        List<PlanNode> plans = List.of(small.plan, large.plan);
        if (!prunesOther(small) && (!isHeld || Branches.overlap(tools.runner(), plans))) {
            Branches.lower(tools.runner(), plans, branch -> {
                Operand operand = branch == 0 ? small : large;
                operand.lower(isHeld && branch == 1);
                if (isHeld && branch == 0) {
                    operand.store();
                }
                return operand.flow();
            });
            return meet();
        }

        small.lower(false);
        double expected = small.rows;
        small.store();
        if (spec.type() == JoinType.INNER) {
            outputRows *= small.rows / Math.max(expected, 1);
        }
        if (small.rows == 0
                && !small.flow().result().orElseThrow().isEstimate()
                && !spec.type().preserves(large.side)) {
            return Source.OfValues.flow(new PlanNode.Values(List.of(), join.schema()));
        }
        boolean isBroadcast = small.mayBeBroadcast(1);
        if (prunesOther(small)) {
            double share = passingShare(small);
            KeyFilter filter = new KeyFilter(tools, small.flow(), spec.input(small.side), share);
            large.prunings.add(new Pruning(filter, spec.input(large.side).keys(), !isBroadcast));
            large.rows *= isBroadcast ? 1 : share;
        }
        large.lower(isBroadcast);
        return meet();
    }

    private boolean prunesOther(Operand small) {
        return !spec.type().preserves(small.side.other())
                && passingShare(small) <= MAX_PASSING_SHARE
                && new RuntimeFilter(tools).canHold(small.rows);
    }

    private double passingShare(Operand small) {
        Operand large = small.other();
        return small.keys()
                / cardinalities.distinct(large.plan, spec.input(large.side).keys());
    }

    private Flow meet() throws IOException {
        Operand small = left.tableBytes() < right.tableBytes() ? left : right;
        // A side that is collected already has cost its stage.
        boolean keepsOther = small.flow().result().isEmpty()
                && small.other().flow().result().isPresent()
                && small.other().tableBytes() <= CHEAP_TABLE_BYTES;
        for (Operand table : keepsOther ? List.of(small.other(), small) : List.of(small, small.other())) {
            if (table.mayBeBroadcast(DOUBT)
                    && !swampsTasksOf(table.other().flow())
                    && (table == small || table.tableBytes() <= CHEAP_TABLE_BYTES)) {
                table.store();
                if (table.mayBeBroadcast(1)) {
                    return broadcast(table);
                }
            }
        }
        List<Flow> sides = tools.stages()
                .withinBroadcastLimit(Branches.lower(
                        tools.runner(),
                        List.of(left.plan, right.plan),
                        side -> tools.stages().onMapSide((side == 0 ? left : right).flow())));
        String reason = swampsTasksOf(small.other().flow())
                ? "it should give far more rows than the tasks of its inputs could make"
                : Duties.of(spec.type()).judges(small.side)
                        ? "a " + spec.describe() + " must see all the partners of its smaller side's rows"
                        : JoinLowering.sizeAgainstLimit(
                                small.side, small.tableBytes(), tools.sizing().broadcastLimit());
        return joins.shuffle(spec, sides.get(0), sides.get(1), outputRows, reason);
    }

    /** A product of two small inputs would be left to their one or two maps, where a shuffle spreads it over many reducers. */
    private boolean swampsTasksOf(Flow probe) {
        return outputRows > MANY_PAIRS_PER_ROW * (left.rows + right.rows)
                && outputRows
                        > MANY_PAIRS
                                * (double) Math.min(
                                        tools.sizing().likelyTasks(probe), 1 + probe.storedBytes() / ByteSize.MIB);
    }

    private Flow broadcast(Operand table) throws IOException {
        Flow probe = table.other().flow();
        long limit = tools.sizing().broadcastLimit();
        if (probe.broadcastBytes() + table.tableBytes() > limit
                || (probe.shuffle() != null
                        && !tools.sizing().reducerCanHold(probe.broadcastBytes() + table.tableBytes()))) {
            probe = tools.stages().stored(probe);
        }
        return joins.broadcast(
                spec,
                table.side,
                table.flow(),
                table.tableBytes(),
                limit,
                probe,
                JoinLowering.output(spec, left.flow(), right.flow(), outputRows));
    }
}
