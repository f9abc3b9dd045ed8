package io.millrace.jobs.optimize;

import io.millrace.columnar.expr.Expr;
import io.millrace.jobs.plan.Exprs;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.plan.Plans;
import io.millrace.jobs.sql.Failures;
import io.millrace.skewjoin.JoinType;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.function.UnaryOperator;

/**
 * A tree of inner joins, filters and projections, taken apart into its leaves and its conditions. Columns are numbered
 * through all the leaves.
 */
final class JoinGraph {
    final List<PlanNode> leaves = new ArrayList<>();
    /** Sets of columns that are all equal. */
    final List<TreeSet<Integer>> equalColumns = new ArrayList<>();
    /** Keys of the original joins that are computed. */
    final List<Expr> computedKeys = new ArrayList<>();
    /** Conditions that may be tested on any rows. */
    final List<Expr> conditions = new ArrayList<>();
    /** Conditions that could fail on rows which some join drops. They are tested last, in this order. */
    final List<Expr> lastConditions = new ArrayList<>();

    final List<Expr> output;

    private final UnaryOperator<PlanNode> rewriteLeaf;
    private int width;

    JoinGraph(PlanNode root, UnaryOperator<PlanNode> rewriteLeaf) {
        this.rewriteLeaf = rewriteLeaf;
        output = flatten(root);
    }

    static boolean startsAt(PlanNode node) {
        return (node instanceof PlanNode.Filter || node instanceof PlanNode.Project)
                ? startsAt(Plans.inputs(node).get(0))
                : node instanceof PlanNode.Join join && join.type() == JoinType.INNER;
    }

    /** The node's columns, as expressions over the leaves'. */
    private List<Expr> flatten(PlanNode node) {
        if (!startsAt(node)) {
            int first = width;
            width += node.schema().size();
            leaves.add(rewriteLeaf.apply(node));
            return Exprs.columns(node.schema()).stream()
                    .map(column -> Exprs.renumber(column, index -> first + index))
                    .toList();
        }
        List<Expr> below = new ArrayList<>();
        Plans.inputs(node).forEach(input -> below.addAll(flatten(input)));
        UnaryOperator<Expr> overLeaves =
                expression -> Exprs.substitute(expression, column -> below.get(column.index()));
        if (node instanceof PlanNode.Project project) {
            return project.expressions().stream().map(overLeaves).toList();
        }
        if (node instanceof PlanNode.Filter filter) {
            Exprs.conjuncts(overLeaves.apply(filter.condition())).forEach(this::addCondition);
            return below;
        }
        PlanNode.Join join = (PlanNode.Join) node;
        List<Expr> all = new ArrayList<>(JoinKeys.equalities(join));
        all.addAll(Exprs.conjuncts(join.condition()));
        for (Expr condition : all) {
            Expr moved = overLeaves.apply(condition);
            if (Failures.canFail(moved)
                    && Exprs.isCall(moved, "=", "<=>")
                    && (join.leftKeys().isEmpty() || !Failures.canFail(condition))) {
                computedKeys.add(moved);
            } else {
                addCondition(moved);
            }
        }
        return Plans.select(below, join.output());
    }

    private void addCondition(Expr condition) {
        if (condition instanceof Expr.Call call
                && call.function().equals("=")
                && call.arguments().get(0) instanceof Expr.ColumnRef first
                && call.arguments().get(1) instanceof Expr.ColumnRef second
                && first.index() != second.index()
                && first.type().equals(second.type())) {
            TreeSet<Integer> merged = new TreeSet<>(List.of(first.index(), second.index()));
            equalColumns.stream()
                    .filter(set -> set.contains(first.index()) || set.contains(second.index()))
                    .forEach(merged::addAll);
            equalColumns.removeIf(merged::containsAll);
            equalColumns.add(merged);
        } else {
            (Failures.canFail(condition) ? lastConditions : conditions).add(condition);
        }
    }
}
