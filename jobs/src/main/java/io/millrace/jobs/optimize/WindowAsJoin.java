package io.millrace.jobs.optimize;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.type.Schema;
import io.millrace.combiners.Aggregates;
import io.millrace.combiners.window.WindowCall;
import io.millrace.combiners.window.WindowFrame;
import io.millrace.combiners.window.WindowFunctions;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.jobs.plan.Exprs;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.plan.Plans;
import io.millrace.skewjoin.JoinType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Computes aggregates over whole partitions as a GROUP BY that is joined back to the rows. Partial aggregation and the
 * join then spread a huge partition over all tasks, where a window would give it to one.
 */
final class WindowAsJoin {
    private static final double HUGE_PARTITION_ROWS = 250_000;

    private WindowAsJoin() {}

    static PlanNode ifBetter(PlanNode.Window window, Cardinalities cardinalities) {
        List<WindowCall> calls = window.calls();
        PlanNode input = window.input();
        List<Integer> grouped = Plans.range(calls.size()).stream()
                .filter(call ->
                        WindowFunctions.isAggregate(calls.get(call).call()) && seesPartition(window, calls.get(call)))
                .toList();
        List<Integer> others = Plans.range(calls.size()).stream()
                .filter(call -> !grouped.contains(call))
                .toList();
        others.forEach(call -> requireFoldable(calls.get(call)));
        boolean mustGroup = grouped.stream()
                .anyMatch(call -> !Aggregates.isFoldable(calls.get(call).call()));
        if (!mustGroup
                && !(others.isEmpty()
                        && cardinalities.rows(input)
                                > HUGE_PARTITION_ROWS * cardinalities.distinct(input, window.partition()))) {
            return window;
        }

        PlanNode rows = new PlanNode.Shared(input);
        int width = input.schema().size();
        PlanNode left = others.isEmpty()
                ? rows
                : new PlanNode.Window(
                        rows,
                        window.partition(),
                        window.order(),
                        Plans.select(calls, others),
                        schema(window, Plans.range(width), others));
        PlanNode right = new PlanNode.Aggregate(
                rows,
                window.partition(),
                grouped.stream().map(call -> calls.get(call).call()).toList(),
                schema(window, window.partition(), grouped));
        Schema both = Plans.sideBySide(left, right);
        int firstKey = left.schema().size();
        List<Expr> samePartition = new ArrayList<>();
        for (int column : window.partition()) {
            samePartition.add(Expressions.call(
                    "<=>", List.of(Exprs.column(both, column), Exprs.column(both, firstKey + samePartition.size()))));
        }
        List<Integer> output = new ArrayList<>(Plans.range(width));
        for (int call = 0; call < calls.size(); call++) {
            output.add(
                    others.contains(call)
                            ? width + others.indexOf(call)
                            : firstKey + samePartition.size() + grouped.indexOf(call));
        }
        return JoinKeys.join(left, right, JoinType.INNER, samePartition, List.of(), output);
    }

    private static boolean seesPartition(PlanNode.Window window, WindowCall call) {
        return Stream.of(call.frame().start(), call.frame().end())
                .allMatch(bound -> bound instanceof WindowFrame.Unbounded
                        || (bound instanceof WindowFrame.Peers && window.order().isEmpty()));
    }

    private static void requireFoldable(WindowCall call) {
        if (!Aggregates.isFoldable(call.call())) {
            throw new MillraceException(
                    ErrorCode.UNSUPPORTED,
                    call + " can only be computed over whole partitions. Leave out the window's ORDER BY and frame.");
        }
    }

    private static Schema schema(PlanNode.Window window, List<Integer> inputColumns, List<Integer> calls) {
        int width = window.input().schema().size();
        return window.schema()
                .select(Stream.concat(inputColumns.stream(), calls.stream().map(call -> width + call))
                        .toList());
    }
}
