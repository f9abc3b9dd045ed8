package io.millrace.jobs.lower;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.DataType;
import io.millrace.combiners.window.Window;
import io.millrace.jobs.plan.Exprs;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.stage.PartitionShuffle;
import io.millrace.jobs.stage.Step;
import io.millrace.jobs.stage.TopShuffle;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** Lowers a window to a shuffle by partition, unless the reducers of its input have whole partitions already. */
final class WindowLowering {
    private final Sizing sizing;
    private final Stages stages;
    private final SortLowering sorts;

    WindowLowering(Sizing sizing, Stages stages, SortLowering sorts) {
        this.sizing = sizing;
        this.stages = stages;
        this.sorts = sorts;
    }

    Flow lower(PlanNode.Window node, Flow input) throws IOException {
        List<DataType> types = node.input().schema().types();
        Window window = new Window(types, node.partition(), SortLowering.keys(node.order(), types), node.calls());
        Flow sorted = hasWholePartitions(input, window.partition())
                ? input.then(new Step.Sort(types, window.sortKeys()), input.estimate())
                : shuffle(window, stages.onMapSide(input));
        List<Double> columnBytes = new ArrayList<>(sorted.estimate().columnBytes());
        node.calls().forEach(call -> columnBytes.add(Estimate.guessBytes(call.type())));
        return sorted.then(
                        new Step.Windows(window), new Estimate(sorted.estimate().rows(), columnBytes))
                .named("window");
    }

    /** Where a filter keeps only the first row numbers, the other rows are dropped on their way to the reducers. */
    Flow candidates(PlanNode.Window window, Expr condition, Flow input) throws IOException {
        if (hasWholePartitions(input, window.partition())
                || !window.calls().stream()
                        .allMatch(call -> call.call().function().equals("row_number"))) {
            return input;
        }
        for (Expr part : Exprs.conjuncts(condition)) {
            if (part instanceof Expr.Call call
                    && Exprs.isCall(call, "=", "<", "<=")
                    && call.arguments().get(0) instanceof Expr.ColumnRef column
                    && column.index() >= window.input().schema().size()
                    && call.arguments().get(1) instanceof Expr.Literal literal
                    && literal.value() instanceof Long last
                    && last > 0) {
                return sorts.lower(
                        new PlanNode.Sort(window.input(), window.partition(), window.order(), OptionalLong.of(last)),
                        input);
            }
        }
        return input;
    }

    /** Windows and filters leave the columns where they are. */
    private static boolean hasWholePartitions(Flow input, List<Integer> partition) {
        boolean isShuffledByThem = input.shuffle() instanceof PartitionShuffle earlier
                ? partition.containsAll(earlier.partition())
                : input.shuffle() instanceof TopShuffle first
                        && partition.containsAll(first.top().groupColumns());
        return input.hasOneReducer()
                || (isShuffledByThem
                        && input.reduceSteps().stream()
                                .allMatch(step -> step instanceof Step.Windows
                                        || step instanceof Step.Sort
                                        || step instanceof Step.Filter));
    }

    private Flow shuffle(Window window, Flow sent) {
        Flow input = sizing.learned(sent);
        Estimate rows = input.estimate();
        boolean isOnePartition = window.partition().isEmpty();
        Sizing.Choice choice =
                isOnePartition ? new Sizing.Choice(1, "there is one partition") : sizing.reducers(rows.bytes());
        int reducers = (int) choice.value();
        int buckets = isOnePartition ? 1 : reducers * sizing.bucketsToSort(rows, reducers);
        return Flow.shuffling(
                List.of(input),
                new PartitionShuffle(window.types(), window.partition(), window.sortKeys(), reducers, buckets),
                choice.reason(),
                rows);
    }
}
