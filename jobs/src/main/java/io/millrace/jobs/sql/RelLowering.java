package io.millrace.jobs.sql;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expr.ColumnRef;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.combiners.AggregateCall;
import io.millrace.combiners.window.WindowCall;
import io.millrace.combiners.window.WindowFrame;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.plan.Plans;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns operators into plan nodes, from the top down, keeping only the columns that something reads. */
final class RelLowering {
    private RelLowering() {}

    static PlanNode lower(Rel root, List<ColumnRef> columns, List<String> names) {
        Lowered result = lower(root, new HashSet<>(columns), true);
        return Plans.project(result.plan(), result.lower(columns), names);
    }

    /** A node that returns just the needed columns, in no order of rows unless a limit needs one. */
    static Lowered lower(Rel node, Set<ColumnRef> needed) {
        return lower(node, needed, false);
    }

    private static Lowered lower(Rel node, Set<ColumnRef> needed, boolean ordered) {
        List<ColumnRef> columns =
                node.columns().stream().filter(needed::contains).toList();
        if (node instanceof Rel.Read read) {
            return read(read, needed, null);
        }
        if (node instanceof Rel.Values values) {
            return new Lowered(new PlanNode.Values(picked(values.rows(), node, columns), schema(columns)), columns);
        }
        if (node instanceof Rel.Filter filter) {
            return filter(filter, needed, ordered).only(columns);
        }
        if (node instanceof Rel.Project project) {
            List<Expr> values = Terms.replace(List.<Expr>copyOf(columns), project.values());
            Lowered input = lower(project.input(), Terms.columns(values), ordered);
            List<Expr> lowered = input.lower(values);
            List<String> names = IntStream.range(0, columns.size())
                    .mapToObj(column ->
                            (lowered.get(column) instanceof ColumnRef same ? same : columns.get(column)).name())
                    .toList();
            return new Lowered(Plans.project(input.plan(), lowered, names), columns);
        }
        if (node instanceof Rel.Expand expand) {
            List<List<Expr>> projections = picked(expand.projections(), node, columns);
            Lowered input = lower(
                    expand.input(),
                    Terms.columns(projections.stream().flatMap(List::stream).toList()));
            return new Lowered(
                    new PlanNode.Expand(
                            input.plan(), projections.stream().map(input::lower).toList(), schema(columns)),
                    columns);
        }
        if (node instanceof Rel.Aggregate aggregate) {
            return aggregate(aggregate, needed).only(columns);
        }
        if (node instanceof Rel.Window window) {
            return window(window, needed).only(columns);
        }
        if (node instanceof Rel.Sort sort) {
            return sort(sort, needed, ordered).only(columns);
        }
        return node instanceof Rel.Join join ? JoinNodes.lower(join, columns) : union((Rel.Union) node, columns);
    }

    private static Lowered read(Rel.Read read, Set<ColumnRef> needed, @Nullable Expr skipFilter) {
        List<Integer> places = IntStream.range(0, read.columns().size())
                .filter(place -> needed.contains(read.columns().get(place)))
                .boxed()
                .toList();
        return new Lowered(
                new PlanNode.Read(read.table(), places, skipFilter),
                places.stream().map(read.columns()::get).toList());
    }

    private static Lowered filter(Rel.Filter filter, Set<ColumnRef> needed, boolean ordered) {
        Set<ColumnRef> read = with(needed, filter.conditions());
        Lowered input = filter.input() instanceof Rel.Read table
                ? read(table, read, skipFilter(table, filter.conditions()))
                : lower(filter.input(), read, ordered);
        return input.under(new PlanNode.Filter(input.plan(), Conditions.all(input.lower(filter.conditions()))));
    }

    /** A reader may try the condition on statistics, so it gets only the parts that cannot fail. */
    private static @Nullable Expr skipFilter(Rel.Read read, List<Expr> conditions) {
        List<Expr> safe =
                conditions.stream().filter(each -> !Failures.canFail(each)).toList();
        return safe.isEmpty()
                ? null
                : Conditions.all(read(read, new HashSet<>(read.columns()), null).lower(safe));
    }

    private static Lowered aggregate(Rel.Aggregate aggregate, Set<ColumnRef> needed) {
        Map<ColumnRef, AggregateCall> kept = new LinkedHashMap<>(aggregate.calls());
        kept.keySet().retainAll(needed);
        if (kept.isEmpty() && aggregate.keys().isEmpty()) {
            return new Lowered(new PlanNode.Values(List.of(List.of()), Schema.of()), List.of());
        }
        Set<ColumnRef> read = new HashSet<>(aggregate.keys());
        kept.values().forEach(call -> read.addAll(operands(call)));
        Lowered input = lower(aggregate.input(), read);
        List<Integer> keys = input.places(aggregate.keys());
        List<Field> fields = new ArrayList<>(input.schema().select(keys).fields());
        List<AggregateCall> calls = new ArrayList<>();
        kept.forEach((column, call) -> {
            calls.add(input.lower(call));
            fields.add(new Field(column.name(), column.type()));
        });
        return new Lowered(
                new PlanNode.Aggregate(input.plan(), keys, calls, new Schema(fields)),
                Rels.concat(aggregate.keys(), kept.keySet()));
    }

    private static Set<ColumnRef> operands(AggregateCall call) {
        Set<ColumnRef> operands = Terms.columns(call.arguments());
        Optional.ofNullable(call.filter()).ifPresent(operands::add);
        return operands;
    }

    private static Lowered window(Rel.Window window, Set<ColumnRef> needed) {
        Map<ColumnRef, WindowCall> kept = new LinkedHashMap<>(window.calls());
        kept.keySet().retainAll(needed);
        if (kept.isEmpty()) {
            return lower(window.input(), needed);
        }
        Set<ColumnRef> read = with(needed, Rels.concat(window.partition(), SortKey.values(window.order())));
        for (WindowCall call : kept.values()) {
            read.addAll(operands(call.call()));
            for (WindowFrame.Bound bound :
                    List.of(call.frame().start(), call.frame().end())) {
                if (bound instanceof WindowFrame.Value value) {
                    read.add(withIndex(window.input().columns(), value.column()));
                }
            }
        }
        Lowered input = lower(window.input(), read);
        List<WindowCall> calls = new ArrayList<>();
        for (WindowCall call : kept.values()) {
            WindowFrame frame = new WindowFrame(
                    bound(call.frame().start(), input), bound(call.frame().end(), input));
            calls.add(new WindowCall(input.lower(call.call()), frame, call.ignoreNulls(), call.type()));
        }
        Schema schema = new Schema(
                Rels.concat(input.schema().fields(), schema(kept.keySet()).fields()));
        return new Lowered(
                new PlanNode.Window(
                        input.plan(), input.places(window.partition()), input.order(window.order()), calls, schema),
                Rels.concat(input.columns(), kept.keySet()));
    }

    private static WindowFrame.Bound bound(WindowFrame.Bound bound, Lowered input) {
        return bound instanceof WindowFrame.Value value
                ? new WindowFrame.Value(
                        input.column(withIndex(input.columns(), value.column())).index())
                : bound;
    }

    private static ColumnRef withIndex(List<ColumnRef> columns, int index) {
        return columns.stream()
                .filter(column -> column.index() == index)
                .findFirst()
                .orElseThrow();
    }

    private static Lowered sort(Rel.Sort sort, Set<ColumnRef> needed, boolean ordered) {
        if (!ordered && sort.slice().equals(Slice.ALL)) {
            return lower(sort.input(), needed);
        }
        Lowered input = lower(
                sort.input(),
                with(needed, SortKey.values(sort.keys())),
                sort.keys().isEmpty());
        PlanNode plan = new PlanNode.Sort(
                input.plan(), List.of(), input.order(sort.keys()), sort.slice().end());
        return input.under(
                sort.slice().offset() == 0
                        ? plan
                        : new PlanNode.Offset(plan, sort.slice().offset()));
    }

    private static Lowered union(Rel.Union union, List<ColumnRef> columns) {
        List<PlanNode> inputs = new ArrayList<>();
        for (Rel input : union.inputs()) {
            List<ColumnRef> own =
                    picked(List.of(input.columns()), union, columns).get(0);
            inputs.add(lower(input, new HashSet<>(own)).only(own).plan());
        }
        return new Lowered(new PlanNode.Union(inputs, schema(columns)), columns);
    }

    /** Of rows that correspond to a node's columns by place, the members for some of those columns. */
    private static <T> List<List<T>> picked(List<List<T>> rows, Rel node, List<ColumnRef> columns) {
        List<Integer> places = columns.stream().map(node.columns()::indexOf).toList();
        return rows.stream().map(row -> places.stream().map(row::get).toList()).toList();
    }

    private static Set<ColumnRef> with(Set<ColumnRef> needed, List<Expr> expressions) {
        Set<ColumnRef> all = Terms.columns(expressions);
        all.addAll(needed);
        return all;
    }

    private static Schema schema(Collection<ColumnRef> columns) {
        return new Schema(columns.stream()
                .map(column -> new Field(column.name(), column.type()))
                .toList());
    }
}
