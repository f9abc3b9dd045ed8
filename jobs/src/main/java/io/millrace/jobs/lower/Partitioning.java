package io.millrace.jobs.lower;

import io.millrace.columnar.expr.Expr;
import io.millrace.jobs.plan.Exprs;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** Rewrites a plan so that each partition's rows come together, and a task can write with one file open at a time. */
final class Partitioning {
    /** A node's rows, with any columns after its own that it takes to put them in order again. */
    private record Keyed(PlanNode plan, List<PlanNode.SortKey> order) {}

    private Partitioning() {}

    /** A result that was in order stays so within each partition. */
    static PlanNode clustered(PlanNode root, List<Integer> partitionColumns) {
        Keyed rows = Plans.isOrdered(root) ? keyed(root, false) : new Keyed(root, List.of());
        List<PlanNode.SortKey> keys = new ArrayList<>();
        partitionColumns.forEach(column -> keys.add(new PlanNode.SortKey(column, false, true)));
        keys.addAll(rows.order());
        return Plans.pick(
                new PlanNode.Sort(rows.plan(), List.of(), keys, OptionalLong.empty()),
                Plans.range(root.schema().size()));
    }

    /** @param isCounted whether a node above picks rows by their position, so that they must be sorted here too */
    private static Keyed keyed(PlanNode ordered, boolean isCounted) {
        if (ordered instanceof PlanNode.Sort sort && !sort.keys().isEmpty()) {
            return new Keyed(isCounted || sort.limit().isPresent() ? sort : sort.input(), sort.keys());
        }
        boolean counts = ordered instanceof PlanNode.Sort || ordered instanceof PlanNode.Offset;
        Keyed below = keyed(Plans.inputs(ordered).get(0), isCounted || counts);
        return ordered instanceof PlanNode.Project project
                ? projected(below, project.expressions())
                : new Keyed(Plans.mapInputs(ordered, input -> below.plan()), below.order());
    }

    private static Keyed projected(Keyed input, List<Expr> results) {
        List<Expr> expressions = new ArrayList<>(results);
        List<PlanNode.SortKey> order = new ArrayList<>();
        for (PlanNode.SortKey key : input.order()) {
            Expr value = Exprs.column(input.plan().schema(), key.column());
            if (!expressions.contains(value)) {
                expressions.add(value);
            }
            order.add(new PlanNode.SortKey(expressions.indexOf(value), key.descending(), key.nullsFirst()));
        }
        return new Keyed(Plans.project(input.plan(), expressions), order);
    }
}
