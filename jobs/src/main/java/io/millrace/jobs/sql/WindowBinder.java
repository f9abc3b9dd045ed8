package io.millrace.jobs.sql;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.expr.Expr;
import io.millrace.combiners.Aggregates;
import io.millrace.combiners.window.WindowFunctions;
import io.millrace.core.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Binds a call with OVER. Calcite sees its partition and order; its frame is part of our operator. */
final class WindowBinder {
    private static final Set<String> PICKING = Set.of("lag", "lead", "first_value", "last_value", "nth_value");

    private final Binder binder;
    private final SqlNodeList named;

    WindowBinder(Binder binder, SqlNodeList named) {
        this.binder = binder;
        this.named = named;
    }

    static boolean needsWindow(String function) {
        return WindowFunctions.names().contains(canonical(function));
    }

    private static String canonical(String function) {
        return function.equals("first") || function.equals("last") ? function + "_value" : function;
    }

    SqlNode bind(SqlCall over) {
        SqlCall call = over.operand(0);
        SqlParserPos position = call.getParserPosition();
        SqlNode filter = null;
        boolean ignoreNulls = false;
        while (!(call.getOperator() instanceof SqlUnresolvedFunction)) {
            filter = call.getKind() == SqlKind.FILTER ? binder.condition(call.operand(1)) : filter;
            ignoreNulls |= call.getKind() == SqlKind.IGNORE_NULLS;
            call = call.operand(0);
        }
        String function = canonical(Binder.functionName(call));
        if (!needsWindow(function) && !Aggregates.names().contains(function)) {
            // An unknown function is the likelier fault, and this reports it.
            binder.bind(call);
            throw new Problem(
                    ErrorCode.SYNTAX_ERROR, position, function + " is no aggregate or window function. Remove OVER.");
        }
        List<SqlNode> arguments = new ArrayList<>(binder.arguments(function, call));
        if (function.endsWith("_value")
                && !function.equals("nth_value")
                && arguments.size() == 2
                && Constant.valueOf(arguments.get(1)).orElse(null) instanceof Expr.Literal flag
                && flag.value() instanceof Boolean ignores) {
            ignoreNulls |= ignores;
            arguments.remove(1);
        }
        if ((ignoreNulls && !PICKING.contains(function)) || (filter != null && needsWindow(function))) {
            throw new Problem(
                    ErrorCode.SYNTAX_ERROR,
                    position,
                    function + " takes no " + (filter == null ? "IGNORE NULLS." : "FILTER."));
        }
        SqlWindow window = resolve(over.operand(1), named.size());
        Frame frame = Frame.of(window, binder);
        boolean distinct = call.getFunctionQuantifier() != null;
        if ((distinct || function.equals("median") || function.equals("percentile")) && !frame.isWholePartition()) {
            throw new Problem(
                    ErrorCode.UNSUPPORTED,
                    position,
                    function + (distinct ? "(DISTINCT ...)" : "")
                            + " runs only over a whole partition. Remove ORDER BY and the frame.");
        }
        SqlNode bound = AggregateOperator.node(
                function,
                null,
                distinct,
                arguments,
                filter,
                new AggregateOperator.Window(frame, ignoreNulls),
                position);
        SqlWindow keys = keys(window);
        if (SqlNodes.any(SqlNodeList.of(bound, keys), part -> part.getKind() == SqlKind.OVER)) {
            throw new Problem(
                    ErrorCode.SYNTAX_ERROR,
                    position,
                    "A window function cannot read another. Compute that one in a subquery.");
        }
        return SqlStdOperatorTable.OVER.createCall(position, bound, keys);
    }

    private SqlWindow keys(SqlWindow window) {
        SqlParserPos position = window.getParserPosition();
        List<SqlNode> order = window.getOrderList().stream()
                .map(key -> Direction.of(key).apply(binder.bind(Direction.valueOf(key))))
                .toList();
        return SqlWindow.create(
                null,
                null,
                new SqlNodeList(
                        window.getPartitionList().stream().map(binder::bind).toList(), position),
                new SqlNodeList(order, position),
                SqlLiteral.createBoolean(false, position),
                null,
                null,
                null,
                position);
    }

    /** A window with the parts of the one that it names, which must be among the first few. */
    private SqlWindow resolve(SqlNode written, int visible) {
        SqlIdentifier name = written instanceof SqlWindow window ? window.getRefName() : (SqlIdentifier) written;
        if (name == null) {
            return (SqlWindow) written;
        }
        for (int index = 0; index < visible; index++) {
            SqlWindow declared = (SqlWindow) named.get(index);
            if (requireNonNull(declared.getDeclName()).getSimple().equalsIgnoreCase(name.getSimple())) {
                SqlWindow base = resolve(declared, index);
                return written instanceof SqlWindow own ? extend(base, own) : base;
            }
        }
        throw new Problem(
                ErrorCode.SYNTAX_ERROR,
                name.getParserPosition(),
                "There is no window \"" + name.getSimple() + "\". Define it in WINDOW.");
    }

    private static SqlWindow extend(SqlWindow base, SqlWindow own) {
        if (!own.getPartitionList().isEmpty()
                || (!own.getOrderList().isEmpty() && !base.getOrderList().isEmpty())
                || (own.getLowerBound() != null && base.getLowerBound() != null)) {
            throw new Problem(
                    ErrorCode.SYNTAX_ERROR,
                    own.getParserPosition(),
                    "A window can only add an order or a frame that the named one lacks.");
        }
        SqlWindow framed = own.getLowerBound() == null ? base : own;
        return SqlWindow.create(
                null,
                null,
                base.getPartitionList(),
                own.getOrderList().isEmpty() ? base.getOrderList() : own.getOrderList(),
                SqlLiteral.createBoolean(framed.isRows(), SqlParserPos.ZERO),
                framed.getLowerBound(),
                framed.getUpperBound(),
                null,
                own.getParserPosition());
    }
}
