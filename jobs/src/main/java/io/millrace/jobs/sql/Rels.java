package io.millrace.jobs.sql;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expr.ColumnRef;
import io.millrace.skewjoin.JoinType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Builds and walks relational operators. */
final class Rels {
    private Rels() {}

    static <T> List<T> concat(Collection<? extends T> first, Collection<? extends T> second) {
        List<T> both = new ArrayList<>(first);
        both.addAll(second);
        return both;
    }

    static Rel filter(Rel input, List<Expr> conditions) {
        return conditions.isEmpty()
                ? input
                : new Rel.Filter(input, conditions.stream().distinct().toList());
    }

    /** The input's columns, then further ones. */
    static Rel extend(Rel input, Map<ColumnRef, ? extends Expr> added) {
        if (added.isEmpty()) {
            return input;
        }
        Map<ColumnRef, Expr> values = passing(input.columns());
        values.putAll(added);
        return new Rel.Project(input, values);
    }

    /** The values of a projection that passes these columns on. More may be added. */
    static Map<ColumnRef, Expr> passing(Collection<ColumnRef> columns) {
        return pairing(List.copyOf(columns), List.copyOf(columns));
    }

    static Map<ColumnRef, Expr> pairing(List<ColumnRef> columns, List<? extends Expr> values) {
        Map<ColumnRef, Expr> pairs = new LinkedHashMap<>();
        for (int column = 0; column < columns.size(); column++) {
            pairs.put(columns.get(column), values.get(column));
        }
        return pairs;
    }

    static List<Rel> inputs(Rel node) {
        List<Rel> inputs = new ArrayList<>();
        mapInputs(node, input -> {
            inputs.add(input);
            return input;
        });
        return inputs;
    }

    static Rel mapInputs(Rel node, UnaryOperator<Rel> change) {
        if (node instanceof Rel.Filter filter) {
            return new Rel.Filter(change.apply(filter.input()), filter.conditions());
        }
        if (node instanceof Rel.Project project) {
            return new Rel.Project(change.apply(project.input()), project.values());
        }
        if (node instanceof Rel.Expand expand) {
            return new Rel.Expand(change.apply(expand.input()), expand.projections(), expand.columns());
        }
        if (node instanceof Rel.Aggregate aggregate) {
            return new Rel.Aggregate(change.apply(aggregate.input()), aggregate.keys(), aggregate.calls());
        }
        if (node instanceof Rel.Window window) {
            return new Rel.Window(change.apply(window.input()), window.partition(), window.order(), window.calls());
        }
        if (node instanceof Rel.Sort sort) {
            return new Rel.Sort(change.apply(sort.input()), sort.keys(), sort.slice());
        }
        if (node instanceof Rel.Join join) {
            return new Rel.Join(change.apply(join.left()), change.apply(join.right()), join.type(), join.conditions());
        }
        if (node instanceof Rel.Mark mark) {
            return new Rel.Mark(
                    change.apply(mark.left()), change.apply(mark.right()), mark.conditions(), mark.column());
        }
        if (node instanceof Rel.Union union) {
            return new Rel.Union(union.inputs().stream().map(change).toList(), union.columns());
        }
        return node;
    }

    /** True only if a node certainly has exactly one row. */
    static boolean isOneRow(Rel node) {
        return node instanceof Rel.Project project
                ? isOneRow(project.input())
                : node instanceof Rel.Aggregate total && total.keys().isEmpty();
    }

    /** True only if a filter below has certainly dropped the rows in which a column is null. */
    static boolean isNeverNull(Rel node, ColumnRef column) {
        if (node instanceof Rel.Project project) {
            return project.values().get(column) instanceof ColumnRef source && isNeverNull(project.input(), source);
        }
        if (node instanceof Rel.Filter filter) {
            return filter.conditions().stream().anyMatch(each -> Conditions.rejectsNulls(each, Set.of(column)))
                    || isNeverNull(filter.input(), column);
        }
        boolean passesOn =
                node instanceof Rel.Aggregate || (node instanceof Rel.Join join && join.type() == JoinType.INNER);
        return passesOn
                && inputs(node).stream()
                        .anyMatch(input -> input.columns().contains(column) && isNeverNull(input, column));
    }
}
