package io.millrace.jobs.lower;

import io.millrace.columnar.expr.Expr;
import io.millrace.formats.Scan;
import io.millrace.jobs.JoinStrategy;
import io.millrace.jobs.optimize.Cardinalities;
import io.millrace.jobs.plan.Exprs;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.plan.Plans;
import io.millrace.jobs.stage.Step;
import java.io.IOException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;

/** Lowers each node onto the flows of its inputs. Runtime filters travel down as the walk does. */
final class PlanWalk {
    private final Tools tools;
    private final JoinStrategy strategy;
    private final ColumnUses uses;
    private final JoinLowering joins;
    private final AggregateLowering aggregates;
    private final SortLowering sorts;
    private final WindowLowering windows;
    private final IdentityHashMap<PlanNode, FutureTask<Flow>> shared = new IdentityHashMap<>();

    PlanWalk(Tools tools, JoinStrategy strategy, ColumnUses uses) {
        this.tools = tools;
        this.strategy = strategy;
        this.uses = uses;
        joins = new JoinLowering(strategy, tools);
        aggregates = new AggregateLowering(tools);
        sorts = new SortLowering(tools.sizing(), tools.sampler(), tools.stages());
        windows = new WindowLowering(tools.sizing(), tools.stages(), sorts);
    }

    /** Each pruning is applied as far down as its key can be followed. */
    Flow lower(PlanNode node, List<Pruning> prunings) throws IOException {
        Flow flow = lowerNode(node, prunings);
        for (Pruning pruning : prunings) {
            flow = pruning.endsAt(node) ? pruning.applyTo(flow, node.schema()) : flow;
        }
        return flow;
    }

    private Flow lowerNode(PlanNode node, List<Pruning> prunings) throws IOException {
        if (node instanceof PlanNode.Read read) {
            return read(read, false, prunings);
        }
        if (node instanceof PlanNode.Values values) {
            return Source.OfValues.flow(values);
        }
        if (node instanceof PlanNode.Filter filter) {
            Flow input = filtered(filter, prunings);
            return input.then(new Step.Filter(filter.condition()), input.estimate());
        }
        if (node instanceof PlanNode.Join join) {
            return join(join, prunings);
        }
        if (node instanceof PlanNode.Union union) {
            return union(union, prunings);
        }
        if (node instanceof PlanNode.Shared subplan) {
            return once(subplan);
        }
        return over(node, input(node, 0, prunings));
    }

    private Flow over(PlanNode node, Flow input) throws IOException {
        if (node instanceof PlanNode.Project project) {
            return Plans.keepsAll(project.input(), project.expressions())
                    ? input
                    : input.then(
                            new Step.Project(project.expressions()),
                            input.estimate().project(project.expressions()));
        }
        if (node instanceof PlanNode.Expand expand) {
            Estimate each = input.estimate().project(expand.projections().get(0));
            return input.then(
                    new Step.Expand(expand.projections()),
                    each.withRows(each.rows() * expand.projections().size()));
        }
        if (node instanceof PlanNode.Sort sort) {
            return sorts.lower(sort, input);
        }
        if (node instanceof PlanNode.Offset offset) {
            return sorts.skip(offset, input);
        }
        return node instanceof PlanNode.Window window
                ? windows.lower(window, input)
                : aggregates.lower((PlanNode.Aggregate) node, input);
    }

    private Flow input(PlanNode node, int input, List<Pruning> prunings) throws IOException {
        return lower(Plans.inputs(node).get(input), Pruning.into(node, input, prunings));
    }

    private Flow filtered(PlanNode.Filter filter, List<Pruning> prunings) throws IOException {
        if (filter.input() instanceof PlanNode.Read read) {
            return read(read, true, prunings);
        }
        List<Pruning> below = Pruning.into(filter, 0, prunings);
        if (filter.input() instanceof PlanNode.Window window) {
            return filtered(window, filter.condition(), below);
        }
        if (filter.input() instanceof PlanNode.Project project && project.input() instanceof PlanNode.Window window) {
            Expr condition = Exprs.substitute(
                    filter.condition(), column -> project.expressions().get(column.index()));
            return over(project, filtered(window, condition, Pruning.into(project, 0, below)));
        }
        return lower(filter.input(), below);
    }

    private Flow filtered(PlanNode.Window window, Expr condition, List<Pruning> prunings) throws IOException {
        return windows.lower(window, windows.candidates(window, condition, input(window, 0, prunings)));
    }

    private Flow read(PlanNode.Read original, boolean isFiltered, List<Pruning> prunings) throws IOException {
        List<Expr> skipping = new ArrayList<>(Exprs.conjuncts(original.skipFilter()));
        for (Pruning pruning : prunings) {
            pruning.bounds(original.schema())
                    .ifPresent(bounds -> skipping.add(Exprs.renumber(bounds, original.columns()::get)));
        }
        PlanNode.Read read = new PlanNode.Read(original.table(), original.columns(), Exprs.and(skipping));
        Scan scan = read.table().scan(read.columns(), read.skipFilter());
        List<Double> columnBytes = IntStream.range(0, read.columns().size())
                .mapToObj(column -> (double) scan.decodedBytes(column) / Math.max(scan.rows(), 1))
                .toList();
        return Flow.reading(
                new Source.OfTable(read, scan, isFiltered, uses.in(original)),
                new Estimate((double) scan.rows(), columnBytes));
    }

    private Flow join(PlanNode.Join join, List<Pruning> prunings) throws IOException {
        Cardinalities cardinalities = tools.cardinalities();
        if (cardinalities != null && strategy == JoinStrategy.AUTO) {
            return new QueryJoin(join, prunings, this, joins, tools, cardinalities).lower();
        }
        List<Flow> sides = inputsOnMapSide(join, prunings);
        return joins.lower(join, sides.get(0), sides.get(1));
    }

    private Flow union(PlanNode.Union union, List<Pruning> prunings) throws IOException {
        return Flow.union(tools.stages().withinBroadcastLimit(inputsOnMapSide(union, prunings)));
    }

    private List<Flow> inputsOnMapSide(PlanNode node, List<Pruning> prunings) throws IOException {
        List<PlanNode> inputs = Plans.inputs(node);
        return Branches.lower(tools.runner(), inputs, input -> tools.stages().onMapSide(input(node, input, prunings)));
    }

    /** Whichever branch comes first computes it, and the others wait. */
    private Flow once(PlanNode.Shared subplan) throws IOException {
        FutureTask<Flow> task;
        synchronized (shared) {
            task = shared.computeIfAbsent(
                    subplan, first -> new FutureTask<>(() -> tools.stages().stored(lower(subplan.input(), List.of()))));
        }
        task.run();
        return Branches.await(task);
    }
}
