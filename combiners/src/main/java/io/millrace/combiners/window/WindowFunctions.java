package io.millrace.combiners.window;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.expr.Projection;
import io.millrace.columnar.sort.SortKey;
import io.millrace.columnar.type.DataType;
import io.millrace.combiners.AggregateCall;
import io.millrace.combiners.Aggregates;
import io.millrace.combiners.PercentileItems;
import io.millrace.combiners.RangeAggregate;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.util.List;
import java.util.Set;

/** The functions that only a window can have, with Spark's names and result types. Aggregates serve there too. */
public final class WindowFunctions {
    private static final Set<String> NAMES = Set.of(
            "row_number",
            "rank",
            "dense_rank",
            "percent_rank",
            "cume_dist",
            "ntile",
            "lag",
            "lead",
            "first_value",
            "last_value",
            "nth_value");

    private WindowFunctions() {}

    public static Set<String> names() {
        return NAMES;
    }

    /** Throws {@code TYPE_MISMATCH} if the function or aggregate does not take such arguments. */
    public static DataType resultType(AggregateCall call) {
        if (isAggregate(call)) {
            return Aggregates.resultType(call);
        }
        return switch (call.function()) {
            case "row_number", "rank", "dense_rank" -> counted(call, 0, 0, DataType.INT);
            case "percent_rank", "cume_dist" -> counted(call, 0, 0, DataType.DOUBLE);
            case "ntile" -> {
                constant(call, 0, 1);
                yield counted(call, 1, 1, DataType.INT);
            }
            case "nth_value" -> {
                constant(call, 1, 1);
                yield counted(call, 2, 2, valueType(call));
            }
            case "lag", "lead" -> {
                offset(call);
                otherwise(call);
                yield counted(call, 1, 3, valueType(call));
            }
            default -> counted(call, 1, 1, valueType(call));
        };
    }

    public static boolean isAggregate(AggregateCall call) {
        return call.custom() != null || !NAMES.contains(call.function());
    }

    /** {@code limitBytes} is for an approximate percentile, the only function that holds values. */
    static Evaluator.Factory compile(WindowCall windowed, List<SortKey> order, long limitBytes) {
        AggregateCall call = windowed.call();
        if (Aggregates.isApproximatePercentile(call)) {
            PercentileItems items = new PercentileItems(call);
            return tape -> new FramePercentile(items, windowed.frame(), order, limitBytes, tape);
        }
        if (isAggregate(call)) {
            RangeAggregate aggregate = new RangeAggregate(call);
            return tape -> new FrameAggregate(aggregate, windowed.frame(), order, tape);
        }
        return switch (call.function()) {
            case "row_number" -> tape -> Rankings::rowNumber;
            case "rank" -> tape -> Rankings::rank;
            case "dense_rank" -> tape -> Rankings.denseRank();
            case "percent_rank" -> tape -> Rankings::percentRank;
            case "cume_dist" -> tape -> Rankings::cumulativeDistribution;
            case "ntile" -> tape -> page -> Rankings.tile(page, constant(call, 0, 1));
            case "lag" -> neighbour(windowed, -offset(call));
            case "lead" -> neighbour(windowed, offset(call));
            case "first_value" -> inFrame(windowed, order, 0);
            case "nth_value" -> inFrame(windowed, order, constant(call, 1, 1) - 1);
            default -> inFrame(windowed, order, -1);
        };
    }

    private static Evaluator.Factory neighbour(WindowCall windowed, long offset) {
        Projection value = new Projection(windowed.call().arguments().subList(0, 1));
        Projection otherwise = new Projection(List.of(otherwise(windowed.call())));
        int past = offset > 0 ? 1 : 0;
        return tape -> {
            RowPicker picker = new RowPicker(value, windowed.ignoreNulls() && offset != 0, tape);
            return page -> picker.pick(
                    page.each(row -> page.first() + row + past),
                    offset - past,
                    page.partitionStart(),
                    page.partitionEnd(),
                    otherwise.apply(page.rows()).column(0));
        };
    }

    /** Negative steps count from the frame's end. */
    private static Evaluator.Factory inFrame(WindowCall windowed, List<SortKey> order, long steps) {
        Projection value = new Projection(windowed.call().arguments().subList(0, 1));
        return tape -> {
            RowPicker picker = new RowPicker(value, windowed.ignoreNulls(), tape);
            FrameEdge start = FrameEdge.start(windowed.frame(), order, tape);
            FrameEdge end = FrameEdge.end(windowed.frame(), order, tape);
            return page -> {
                long[] starts = start.positions(page);
                long[] ends = end.positions(page);
                Column nulls = Columns.allNull(valueType(windowed.call()), page.size());
                return picker.pick(steps < 0 ? ends : starts, steps, starts, ends, nulls);
            };
        };
    }

    private static long offset(AggregateCall call) {
        return call.arguments().size() < 2 ? 1 : constant(call, 1, Long.MIN_VALUE);
    }

    private static Expr otherwise(AggregateCall call) {
        return call.arguments().size() < 3
                ? new Expr.Literal(null, valueType(call))
                : Expressions.cast(call.arguments().get(2), valueType(call));
    }

    private static DataType valueType(AggregateCall call) {
        if (call.arguments().isEmpty()) {
            throw mismatch(call, "needs a value");
        }
        return call.arguments().get(0).type();
    }

    private static long constant(AggregateCall call, int index, long least) {
        if (index < call.arguments().size()
                && call.arguments().get(index) instanceof Expr.Literal literal
                && literal.value() instanceof Long number
                && number >= least) {
            return FrameEdge.limited(number);
        }
        throw mismatch(
                call, "needs a constant " + (least > 0 ? "positive " : "") + "integer as argument " + (index + 1));
    }

    private static DataType counted(AggregateCall call, int least, int most, DataType result) {
        if (call.arguments().size() < least || call.arguments().size() > most) {
            throw mismatch(
                    call,
                    most == 0
                            ? "takes no argument"
                            : "takes at most " + most + (most == 1 ? " argument" : " arguments"));
        }
        return result;
    }

    private static MillraceException mismatch(AggregateCall call, String need) {
        return new MillraceException(
                ErrorCode.TYPE_MISMATCH, "Cannot compute " + call + ": " + call.function() + " " + need + ".");
    }
}
