package io.millrace.jobs.optimize;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.Schema;
import io.millrace.combiners.AggregateCall;
import io.millrace.combiners.window.WindowCall;
import io.millrace.combiners.window.WindowFrame;
import io.millrace.jobs.plan.Exprs;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.plan.Plans;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Narrows every node to the columns that something above it reads. */
final class ColumnPruning {
    private final IdentityHashMap<PlanNode, PlanNode> shared = new IdentityHashMap<>();

    /** An input that was narrowed to some of its columns. */
    private record Input(PlanNode plan, List<Integer> columns) {
        int place(int column) {
            return columns.indexOf(column);
        }

        List<Integer> places(List<Integer> originals) {
            return originals.stream().map(this::place).toList();
        }

        Expr move(Expr expression) {
            return Exprs.renumber(expression, this::place);
        }

        List<Expr> move(List<Expr> expressions) {
            return expressions.stream().map(this::move).toList();
        }

        List<PlanNode.SortKey> order(List<PlanNode.SortKey> keys) {
            return keys.stream()
                    .map(key -> new PlanNode.SortKey(place(key.column()), key.descending(), key.nullsFirst()))
                    .toList();
        }
    }

    private ColumnPruning() {}

    static PlanNode prune(PlanNode root) {
        return new ColumnPruning().narrow(root, Plans.range(root.schema().size()));
    }

    /** A node that returns just these columns, which are in ascending order. */
    private PlanNode narrow(PlanNode node, List<Integer> wanted) {
        Schema schema = node.schema().select(wanted);
        if (node instanceof PlanNode.Read read) {
            return new PlanNode.Read(read.table(), Plans.select(read.columns(), wanted), read.skipFilter());
        }
        if (node instanceof PlanNode.Values values) {
            return new PlanNode.Values(
                    values.rows().stream().map(row -> Plans.select(row, wanted)).toList(), schema);
        }
        if (node instanceof PlanNode.Filter filter) {
            Input input = input(filter.input(), List.of(wanted, Exprs.used(List.of(filter.condition()))));
            return Plans.pick(new PlanNode.Filter(input.plan(), input.move(filter.condition())), input.places(wanted));
        }
        if (node instanceof PlanNode.Project project) {
            List<Expr> expressions = Plans.select(project.expressions(), wanted);
            Input input = input(project.input(), List.of(Exprs.used(expressions)));
            return Plans.project(input.plan(), input.move(expressions));
        }
        if (node instanceof PlanNode.Expand expand) {
            List<List<Expr>> projections = expand.projections().stream()
                    .map(all -> Plans.select(all, wanted))
                    .toList();
            Input input =
                    input(expand.input(), projections.stream().map(Exprs::used).toList());
            return new PlanNode.Expand(
                    input.plan(), projections.stream().map(input::move).toList(), schema);
        }
        if (node instanceof PlanNode.Sort sort) {
            Input input = input(sort.input(), List.of(wanted, sort.per(), columnsOf(sort.keys())));
            return Plans.pick(
                    new PlanNode.Sort(input.plan(), input.places(sort.per()), input.order(sort.keys()), sort.limit()),
                    input.places(wanted));
        }
        if (node instanceof PlanNode.Union union) {
            return new PlanNode.Union(
                    union.inputs().stream().map(input -> narrow(input, wanted)).toList(), schema);
        }
        if (node instanceof PlanNode.Shared) {
            PlanNode whole = shared.get(node);
            if (whole == null) {
                whole = Plans.mapInputs(
                        node, input -> narrow(input, Plans.range(input.schema().size())));
                shared.put(node, whole);
            }
            return Plans.pick(whole, wanted);
        }
        if (node instanceof PlanNode.Aggregate group) {
            return aggregate(group, wanted);
        }
        if (node instanceof PlanNode.Window window) {
            return window(window, wanted);
        }
        return node instanceof PlanNode.Join join
                ? join(join, wanted)
                : Plans.mapInputs(node, input -> narrow(input, wanted));
    }

    private PlanNode aggregate(PlanNode.Aggregate group, List<Integer> wanted) {
        int keyCount = group.keys().size();
        List<Integer> kept = ascending(List.of(wanted, Plans.range(keyCount)));
        if (kept.isEmpty()) {
            return new PlanNode.Values(List.of(List.of()), Schema.of());
        }
        List<AggregateCall> calls = kept.stream()
                .skip(keyCount)
                .map(column -> group.calls().get(column - keyCount))
                .toList();
        Input input = input(group.input(), List.of(group.keys(), used(calls)));
        return Plans.pick(
                new PlanNode.Aggregate(
                        input.plan(),
                        input.places(group.keys()),
                        calls.stream().map(call -> call.over(input::move)).toList(),
                        group.schema().select(kept)),
                wanted.stream().map(kept::indexOf).toList());
    }

    private PlanNode window(PlanNode.Window window, List<Integer> wanted) {
        int width = window.input().schema().size();
        List<Integer> results =
                wanted.stream().filter(column -> column >= width).toList();
        if (results.isEmpty()) {
            return narrow(window.input(), wanted);
        }
        List<WindowCall> calls = results.stream()
                .map(column -> window.calls().get(column - width))
                .toList();
        List<Integer> limits = calls.stream()
                .flatMap(call -> Stream.of(call.frame().start(), call.frame().end()))
                .filter(WindowFrame.Value.class::isInstance)
                .map(bound -> ((WindowFrame.Value) bound).column())
                .toList();
        Input input = input(
                window.input(),
                List.of(
                        wanted.subList(0, wanted.size() - results.size()),
                        window.partition(),
                        columnsOf(window.order()),
                        limits,
                        used(calls.stream().map(WindowCall::call).toList())));
        UnaryOperator<WindowFrame.Bound> move = bound ->
                bound instanceof WindowFrame.Value value ? new WindowFrame.Value(input.place(value.column())) : bound;
        List<WindowCall> moved = calls.stream()
                .map(call -> new WindowCall(
                        call.call().over(input::move),
                        new WindowFrame(
                                move.apply(call.frame().start()),
                                move.apply(call.frame().end())),
                        call.ignoreNulls(),
                        call.type()))
                .toList();
        List<Integer> kept = ascending(List.of(input.columns(), results));
        return Plans.pick(
                new PlanNode.Window(
                        input.plan(),
                        input.places(window.partition()),
                        input.order(window.order()),
                        moved,
                        window.schema().select(kept)),
                wanted.stream().map(kept::indexOf).toList());
    }

    private PlanNode join(PlanNode.Join join, List<Integer> wanted) {
        int leftWidth = join.left().schema().size();
        List<Integer> output = Plans.select(join.output(), wanted);
        NavigableSet<Integer> read = Exprs.used(Exprs.conjuncts(join.condition()));
        read.addAll(output);
        Input left = input(join.left(), List.of(join.leftKeys(), read.headSet(leftWidth)));
        Input right = input(
                join.right(),
                List.of(
                        join.rightKeys(),
                        read.tailSet(leftWidth).stream()
                                .map(column -> column - leftWidth)
                                .toList()));
        Function<Integer, Integer> place = column ->
                column < leftWidth ? left.place(column) : left.columns().size() + right.place(column - leftWidth);
        Expr condition = join.condition();
        return new PlanNode.Join(
                left.plan(),
                right.plan(),
                join.type(),
                left.places(join.leftKeys()),
                right.places(join.rightKeys()),
                condition == null ? null : Exprs.renumber(condition, place::apply),
                output.stream().map(place).toList(),
                join.schema().select(wanted));
    }

    private Input input(PlanNode node, List<? extends Collection<Integer>> needs) {
        List<Integer> columns = ascending(needs);
        return new Input(narrow(node, columns), columns);
    }

    private static List<Integer> ascending(List<? extends Collection<Integer>> columns) {
        return columns.stream().flatMap(Collection::stream).distinct().sorted().toList();
    }

    private static List<Integer> columnsOf(List<PlanNode.SortKey> keys) {
        return keys.stream().map(PlanNode.SortKey::column).toList();
    }

    private static Set<Integer> used(List<AggregateCall> calls) {
        return Exprs.used(calls.stream()
                .flatMap(call -> Stream.concat(call.arguments().stream(), Stream.ofNullable(call.filter())))
                .toList());
    }
}
