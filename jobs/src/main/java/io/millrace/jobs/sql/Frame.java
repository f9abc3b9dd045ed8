package io.millrace.jobs.sql;

import static java.util.Objects.requireNonNullElse;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.type.DataType;
import io.millrace.combiners.window.WindowFrame;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** A window's frame as it is written. */
record Frame(Edge start, Edge end) {
    /** One end of a frame. */
    sealed interface Edge {}

    /** An end that is the same for any key. */
    record Fixed(WindowFrame.Bound bound) implements Edge {}

    /** An end of a RANGE at some distance from the row's key. {@code unit} is null unless that is an interval. */
    record Distance(boolean preceding, Expr amount, Lifted.Interval.@Nullable Unit unit) implements Edge {
        /** The key at that distance. A bigint leaves room past the ends of the smaller integers. */
        Expr from(SortKey key) {
            boolean back = preceding != key.descending();
            Expr value = key.value().type().isIntegral() ? Expressions.cast(key.value(), DataType.BIGINT) : key.value();
            if (unit != null) {
                return Intervals.add(value, unit, back ? Terms.call("negate", amount) : amount);
            }
            if (!value.type().isNumeric() && !value.type().equals(DataType.DATE)) {
                throw new MillraceException(
                        ErrorCode.TYPE_MISMATCH,
                        "RANGE cannot measure " + amount + " from a " + value.type()
                                + ". Use ROWS, or for a time an INTERVAL.");
            }
            return Terms.call(back ? "-" : "+", value, amount);
        }
    }

    private static final Edge UNBOUNDED = new Fixed(new WindowFrame.Unbounded());
    private static final Edge PEERS = new Fixed(new WindowFrame.Peers());
    static final Frame WHOLE_PARTITION = new Frame(UNBOUNDED, UNBOUNDED);

    static Frame of(SqlWindow window, Binder binder) {
        SqlNode start = window.getLowerBound();
        if (start == null) {
            return window.getOrderList().isEmpty() ? WHOLE_PARTITION : new Frame(UNBOUNDED, PEERS);
        }
        SqlNode end = requireNonNullElse(window.getUpperBound(), SqlWindow.createCurrentRow(SqlParserPos.ZERO));
        if (SqlWindow.isUnboundedFollowing(start) || SqlWindow.isUnboundedPreceding(end)) {
            throw new Problem(
                    ErrorCode.SYNTAX_ERROR,
                    start.getParserPosition(),
                    "This frame ends before it starts. Swap its ends.");
        }
        return new Frame(edge(start, window, binder), edge(end, window, binder));
    }

    boolean isWholePartition() {
        return equals(WHOLE_PARTITION);
    }

    private static Edge edge(SqlNode written, SqlWindow window, Binder binder) {
        if (SqlWindow.isCurrentRow(written)) {
            return window.isRows() ? new Fixed(new WindowFrame.Rows(0)) : PEERS;
        }
        if (!(written instanceof SqlCall call)) {
            return UNBOUNDED;
        }
        boolean preceding = call.getKind() == SqlKind.PRECEDING;
        SqlNode distance = call.operand(0);
        if (window.isRows()) {
            long rows = binder.count(distance);
            return new Fixed(new WindowFrame.Rows(preceding ? -rows : rows));
        }
        if (window.getOrderList().size() != 1) {
            throw new Problem(
                    ErrorCode.SYNTAX_ERROR,
                    distance.getParserPosition(),
                    "A RANGE with a distance needs exactly one key in ORDER BY.");
        }
        if (binder.liftedAt(distance) instanceof Lifted.Interval interval && interval.amount() >= 0) {
            return new Distance(preceding, interval.literal(), interval.unit());
        }
        if (binder.number(distance) instanceof Expr.Literal amount
                && amount.value() instanceof Number number
                && number.doubleValue() >= 0) {
            return new Distance(preceding, amount, null);
        }
        throw new Problem(
                ErrorCode.SYNTAX_ERROR,
                distance.getParserPosition(),
                "A frame's distance is a constant that is not negative.");
    }
}
