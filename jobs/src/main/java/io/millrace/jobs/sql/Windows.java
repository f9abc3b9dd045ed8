package io.millrace.jobs.sql;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expr.ColumnRef;
import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.type.DataType;
import io.millrace.combiners.AggregateCall;
import io.millrace.combiners.window.WindowCall;
import io.millrace.combiners.window.WindowFrame;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.SqlKind;

/** Translates the expressions of one projection, and puts operators below it for their window functions. */
final class Windows {
    private record Layout(List<Expr> partition, List<SortKey> order) {}

    private final Symbols symbols;
    private final List<ColumnRef> input;
    private final Map<RexOver, ColumnRef> results = new LinkedHashMap<>();

    Windows(Symbols symbols, List<ColumnRef> input) {
        this.symbols = symbols;
        this.input = input;
    }

    Expr lower(RexNode expression) {
        return Rexes.lower(
                expression,
                leaf -> leaf instanceof RexOver over ? result(over) : input.get(((RexInputRef) leaf).getIndex()));
    }

    /** Decorrelation numbers rows with Calcite's own function, which has another type. */
    private Expr result(RexOver over) {
        DataType type = Types.fromCalcite(over.getType());
        ColumnRef column = results.computeIfAbsent(
                over,
                unused -> symbols.fresh(
                        call(over, value -> new ColumnRef(0, value.toString(), value.type()))
                                .toString(),
                        over.getKind() == SqlKind.ROW_NUMBER ? DataType.INT : type));
        return Expressions.cast(column, type);
    }

    private AggregateCall call(RexOver over, Function<Expr, ColumnRef> column) {
        return over.getOperator() instanceof AggregateOperator operator
                ? operator.lower(Rexes.lower(over.getOperands(), input).stream()
                        .map(column)
                        .toList())
                : new AggregateCall("row_number", List.of());
    }

    /** Calls with the same partition and order share an operator. */
    Rel addTo(Rel rows) {
        Map<Layout, List<RexOver>> shared = new LinkedHashMap<>();
        results.keySet()
                .forEach(over -> shared.computeIfAbsent(layout(over), unused -> new ArrayList<>())
                        .add(over));
        Rel result = rows;
        for (Map.Entry<Layout, List<RexOver>> window : shared.entrySet()) {
            Computed computed = new Computed(symbols, result);
            Layout layout = window.getKey();
            Map<ColumnRef, WindowCall> calls = new LinkedHashMap<>();
            for (RexOver over : window.getValue()) {
                ColumnRef column = requireNonNull(results.get(over));
                Frame frame = window(over).frame();
                WindowFrame bounds =
                        new WindowFrame(bound(frame.start(), layout, computed), bound(frame.end(), layout, computed));
                calls.put(
                        column,
                        new WindowCall(
                                call(over, computed::column),
                                bounds,
                                window(over).ignoreNulls(),
                                column.type()));
            }
            List<ColumnRef> partition = computed.columns(layout.partition);
            List<SortKey> order = computed.order(layout.order);
            result = new Rel.Window(computed.added(), partition, order, calls);
        }
        return result;
    }

    private static AggregateOperator.Window window(RexOver over) {
        return over.getOperator() instanceof AggregateOperator operator
                ? requireNonNull(operator.window())
                : new AggregateOperator.Window(Frame.WHOLE_PARTITION, false);
    }

    /** The key of a RANGE is widened to the type of the values at its ends. */
    private Layout layout(RexOver over) {
        List<Expr> partition = Rexes.lower(over.getWindow().partitionKeys, input);
        List<SortKey> order = over.getWindow().orderKeys.stream()
                .map(key -> new SortKey(
                        lower(key.left),
                        key.getDirection().isDescending(),
                        key.getNullDirection() == RelFieldCollation.NullDirection.FIRST))
                .collect(Collectors.toCollection(ArrayList::new));
        Rels.concat(partition, SortKey.values(order))
                .forEach(key -> Keys.requireFlat(key, "a window", Rexes.position(over)));
        List<DataType> ends = new ArrayList<>();
        for (Frame.Edge edge :
                List.of(window(over).frame().start(), window(over).frame().end())) {
            if (edge instanceof Frame.Distance distance) {
                ends.add(Problem.locating(Rexes.position(over), () -> distance.from(order.get(0)))
                        .type());
            }
        }
        if (!ends.isEmpty()) {
            DataType type = Types.common(ends).orElseThrow();
            order.set(0, order.get(0).map(key -> Expressions.cast(key, type)));
        }
        return new Layout(partition, order);
    }

    private static WindowFrame.Bound bound(Frame.Edge edge, Layout layout, Computed computed) {
        if (edge instanceof Frame.Distance distance) {
            SortKey key = layout.order.get(0);
            return new WindowFrame.Value(computed.column(
                            Expressions.cast(distance.from(key), key.value().type()))
                    .index());
        }
        return ((Frame.Fixed) edge).bound();
    }
}
