package io.millrace.jobs.sql;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expr.ColumnRef;
import io.millrace.skewjoin.Side;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Moves conditions towards the tables. Expressions raise errors, so a condition that can fail stays above whatever
 * drops rows.
 */
final class FilterPushDown {
    /** How many operators a condition may gain by passing below the projection that computes its columns. */
    private static final int MOST_GROWTH = 16;

    private final Symbols symbols;

    FilterPushDown(Symbols symbols) {
        this.symbols = symbols;
    }

    /** The rows of a node that meet the conditions. */
    Rel push(Rel node, List<Expr> conditions) {
        List<Expr> kept = new ArrayList<>(conditions);
        if (node instanceof Rel.Filter filter) {
            List<Expr> all = Rels.concat(
                    Conditions.conjuncts(filter.conditions()),
                    Conditions.take(kept, condition -> !Failures.canFail(condition)));
            return Rels.filter(push(filter.input(), all), kept);
        }
        if (node instanceof Rel.Join join) {
            return JoinConditions.push(join, conditions, this::push);
        }
        if (node instanceof Rel.Mark mark) {
            return push(Marks.expand(symbols, mark, conditions), List.of());
        }
        if (node instanceof Rel.Union union) {
            return pushIntoUnion(union, conditions);
        }
        List<Expr> pushed = takeMovable(node, kept);
        Rel rebuilt = Rels.mapInputs(node, input -> push(input, pushed));
        if (rebuilt instanceof Rel.Sort sort && sort.keys().isEmpty()) {
            rebuilt = sliced(sort.input(), sort.slice()).orElse(sort);
        }
        return Rels.filter(rebuilt, kept);
    }

    /** Removes the conditions that may pass below a node, and returns them in terms of its input. */
    private static List<Expr> takeMovable(Rel node, List<Expr> conditions) {
        if (node instanceof Rel.Project project) {
            List<Expr> moved = new ArrayList<>();
            boolean anyStays = false;
            for (Iterator<Expr> each = conditions.iterator(); each.hasNext(); ) {
                Expr condition = each.next();
                Expr below = Terms.replace(condition, project.values());
                int growth = Terms.size(below) - Terms.size(condition);
                if (Failures.canFail(below) ? growth <= 0 && !anyStays : growth <= MOST_GROWTH) {
                    moved.addAll(Conditions.conjuncts(below));
                    each.remove();
                } else {
                    anyStays = true;
                }
            }
            return moved;
        }
        if (node instanceof Rel.Aggregate aggregate) {
            return takeOnKeys(conditions, aggregate.keys());
        }
        if (node instanceof Rel.Window window) {
            return takeOnKeys(conditions, window.partition());
        }
        return node instanceof Rel.Sort sort && sort.slice().equals(Slice.ALL)
                ? Conditions.take(conditions, condition -> true)
                : List.of();
    }

    /** Those that keep or drop whole groups. 0.0 and -0.0 are one key, yet a condition can tell them apart. */
    private static List<Expr> takeOnKeys(List<Expr> conditions, List<ColumnRef> keys) {
        Set<ColumnRef> exact =
                keys.stream().filter(key -> !key.type().isFloating()).collect(Collectors.toSet());
        // Below an aggregate without keys, a constant would not drop the one row.
        return Conditions.take(
                conditions,
                condition -> !keys.isEmpty() && Terms.readsOnly(condition, exact) && !Failures.canFail(condition));
    }

    private Rel pushIntoUnion(Rel.Union union, List<Expr> conditions) {
        List<Rel> inputs = new ArrayList<>();
        for (Rel input : union.inputs()) {
            inputs.add(push(input, Terms.replace(conditions, Rels.pairing(union.columns(), input.columns()))));
        }
        List<Rel> live = inputs.stream().filter(input -> !isEmpty(input)).toList();
        if (live.size() > 1) {
            return new Rel.Union(live, union.columns());
        }
        Rel only = live.isEmpty() ? inputs.get(0) : live.get(0);
        return new Rel.Project(only, Rels.pairing(union.columns(), only.columns()));
    }

    /** True only if a node certainly has no rows. */
    private static boolean isEmpty(Rel node) {
        if (node instanceof Rel.Filter filter && filter.conditions().stream().anyMatch(Conditions::isNeverTrue)) {
            return true;
        }
        if (node instanceof Rel.Join join) {
            return !join.type().preserves(Side.RIGHT) && isEmpty(join.left());
        }
        List<Rel> inputs = Rels.inputs(node);
        boolean total =
                node instanceof Rel.Aggregate aggregate && aggregate.keys().isEmpty();
        return !total && inputs.size() == 1 && isEmpty(inputs.get(0));
    }

    /** A LIMIT over an ordered subquery takes the first rows in that order. */
    private static Optional<Rel> sliced(Rel node, Slice slice) {
        if (node instanceof Rel.Project project) {
            return sliced(project.input(), slice).map(input -> new Rel.Project(input, project.values()));
        }
        return node instanceof Rel.Sort sort
                ? Optional.of(
                        new Rel.Sort(sort.input(), sort.keys(), sort.slice().then(slice)))
                : Optional.empty();
    }
}
