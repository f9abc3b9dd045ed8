package io.millrace.jobs.optimize;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.type.Schema;
import io.millrace.jobs.plan.Exprs;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.plan.Plans;
import io.millrace.skewjoin.JoinType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Orders the joins of a graph greedily: of the parts that a condition connects, it always joins the two that should give
 * the fewest rows. The tree may be bushy, so that small tables meet each other before they meet a large one.
 */
final class JoinOrder {
    private final JoinGraph graph;
    private final Cardinalities cardinalities;

    /** Some leaves, joined. {@code columns} has the graph's number for each of the plan's. */
    private record Part(PlanNode plan, List<Integer> columns) {
        Expr place(Expr overGraph) {
            return Exprs.renumber(overGraph, columns::indexOf);
        }

        boolean covers(Expr overGraph) {
            return columns.containsAll(Exprs.used(List.of(overGraph)));
        }
    }

    /** From the most to the least welcome. */
    private enum Link {
        KEY,
        CONDITION,
        NONE
    }

    private record Candidate(Part left, Part right, Part joined, Link link) {}

    JoinOrder(JoinGraph graph, Cardinalities cardinalities) {
        this.graph = graph;
        this.cardinalities = cardinalities;
    }

    PlanNode plan() {
        List<Part> parts = new ArrayList<>();
        List<Candidate> candidates = new ArrayList<>();
        int width = 0;
        for (PlanNode leaf : graph.leaves) {
            int first = width;
            width += leaf.schema().size();
            add(filtered(new Part(leaf, IntStream.range(first, width).boxed().toList())), parts, candidates);
        }
        while (parts.size() > 1) {
            Link best = Collections.min(candidates, Comparator.comparing(Candidate::link))
                    .link();
            List<Candidate> linked = candidates.stream()
                    .filter(candidate -> candidate.link() == best)
                    .toList();
            // A lone candidate is never compared, so a join of two tables samples neither here.
            Candidate chosen = Collections.min(
                    linked,
                    Comparator.comparingDouble(
                            candidate -> cardinalities.rows(candidate.joined().plan())));
            Set<Part> used = Collections.newSetFromMap(new IdentityHashMap<>());
            used.addAll(List.of(chosen.left(), chosen.right()));
            parts.removeIf(used::contains);
            candidates.removeIf(candidate -> used.contains(candidate.left()) || used.contains(candidate.right()));
            add(chosen.joined(), parts, candidates);
        }
        Part all = parts.get(0);
        PlanNode joined = Plans.filter(
                all.plan(), graph.lastConditions.stream().map(all::place).toList());
        return Plans.project(joined, graph.output.stream().map(all::place).toList());
    }

    private void add(Part part, List<Part> parts, List<Candidate> candidates) {
        parts.forEach(other -> candidates.add(candidate(other, part)));
        parts.add(part);
    }

    /** Tests what a leaf can by itself. */
    private Part filtered(Part leaf) {
        List<Expr> conditions = new ArrayList<>();
        Stream.concat(graph.conditions.stream(), graph.computedKeys.stream())
                .filter(leaf::covers)
                .forEach(condition -> conditions.add(leaf.place(condition)));
        for (Set<Integer> equal : graph.equalColumns) {
            List<Integer> own = equal.stream().filter(leaf.columns()::contains).toList();
            for (int other = 1; other < own.size(); other++) {
                conditions.add(equality(leaf.plan().schema(), leaf.columns(), own.get(0), own.get(other)));
            }
        }
        return new Part(Plans.filter(leaf.plan(), conditions), leaf.columns());
    }

    private Candidate candidate(Part left, Part right) {
        List<Integer> columns =
                Stream.concat(left.columns().stream(), right.columns().stream()).toList();
        Schema schema = Plans.sideBySide(left.plan(), right.plan());
        List<Expr> keys = new ArrayList<>(newlyCovered(graph.computedKeys, left, right, columns));
        for (Set<Integer> equal : graph.equalColumns) {
            Optional<Integer> ofLeft =
                    equal.stream().filter(left.columns()::contains).findFirst();
            Optional<Integer> ofRight =
                    equal.stream().filter(right.columns()::contains).findFirst();
            if (ofLeft.isPresent() && ofRight.isPresent()) {
                keys.add(equality(schema, columns, ofLeft.get(), ofRight.get()));
            }
        }
        List<Expr> others = newlyCovered(graph.conditions, left, right, columns);
        PlanNode.Join join =
                JoinKeys.join(left.plan(), right.plan(), JoinType.INNER, keys, others, Plans.range(columns.size()));
        Link link = others.isEmpty() ? Link.NONE : Link.CONDITION;
        boolean hasKey = !keys.isEmpty() || others.stream().anyMatch(other -> Exprs.isCall(other, "=", "<=>"));
        if (hasKey || (link == Link.CONDITION && (isOneRow(left.plan()) || isOneRow(right.plan())))) {
            link = Link.KEY;
        }
        return new Candidate(left, right, new Part(join, columns), link);
    }

    /** A condition on a scalar subquery is as good as a filter. */
    private static boolean isOneRow(PlanNode node) {
        if (node instanceof PlanNode.Filter || node instanceof PlanNode.Project || node instanceof PlanNode.Shared) {
            return isOneRow(Plans.inputs(node).get(0));
        }
        return node instanceof PlanNode.Aggregate group && group.keys().isEmpty();
    }

    private static List<Expr> newlyCovered(List<Expr> conditions, Part left, Part right, List<Integer> columns) {
        return conditions.stream()
                .filter(condition -> columns.containsAll(Exprs.used(List.of(condition)))
                        && !left.covers(condition)
                        && !right.covers(condition))
                .map(condition -> Exprs.renumber(condition, columns::indexOf))
                .toList();
    }

    private static Expr equality(Schema schema, List<Integer> columns, int first, int second) {
        return Expressions.call(
                "=",
                List.of(Exprs.column(schema, columns.indexOf(first)), Exprs.column(schema, columns.indexOf(second))));
    }
}
