package io.millrace.jobs.sql;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.DataType;
import io.millrace.core.ErrorCode;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Binds what only the expressions of a whole query can hold: subqueries, window functions and parameters. */
final class QueryExpressions implements Binder.Extension {
    private static final Set<String> CLOCKS = Set.of("current_date", "current_timestamp", "now");

    private final QueryBinder queries;
    private final Statement statement;
    private final Scope input;
    private final SqlNodeList windows;

    QueryExpressions(QueryBinder queries, Scope input) {
        this(queries, input, SqlNodeList.EMPTY);
    }

    private QueryExpressions(QueryBinder queries, Scope input, SqlNodeList windows) {
        this.queries = queries;
        this.statement = queries.statement();
        this.input = input;
        this.windows = windows;
    }

    QueryExpressions withWindows(SqlNodeList named) {
        return new QueryExpressions(queries, input, named);
    }

    /** For a clause that sees the input's rows one at a time. */
    Binder binder() {
        return binderOfRows(input);
    }

    Binder binderOfRows(Scope scope) {
        return new Binder(statement.parser().lifted(), statement.aggregates(), queries.withOuter(scope), null, this);
    }

    /** For a clause that may hold aggregates. */
    Binder binder(Scope scope) {
        return new Binder(
                statement.parser().lifted(),
                statement.aggregates(),
                queries.withOuter(scope),
                queries.withOuter(input),
                this);
    }

    @Override
    public @Nullable SqlNode bind(SqlNode node, Binder binder) {
        SqlParserPos position = node.getParserPosition();
        if (statement.liftedAt(node) instanceof Lifted.Parameter parameter) {
            return statement.parameters().node(parameter.name(), position);
        }
        if (node instanceof SqlIdentifier name
                && name.isSimple()
                && !binder.scope().has(name)) {
            return name.getSimple().equalsIgnoreCase("now") ? null : clock(name.getSimple(), position);
        }
        if (!(node instanceof SqlCall call)) {
            return null;
        }
        if (call.isA(SqlKind.QUERY)) {
            return scalar(call);
        }
        return switch (call.getKind()) {
            case EXISTS ->
                SqlStdOperatorTable.EXISTS.createCall(
                        position, subquery(call.operand(0)).query());
            case IN, NOT_IN, SOME, ALL -> call.operand(1).isA(SqlKind.QUERY) ? quantified(call, binder) : null;
            case OVER -> new WindowBinder(binder, windows).bind(call);
            case IGNORE_NULLS, RESPECT_NULLS ->
                throw new Problem(ErrorCode.SYNTAX_ERROR, position, "IGNORE NULLS and RESPECT NULLS need OVER.");
            default -> call.getOperator() instanceof SqlUnresolvedFunction ? function(call, binder) : null;
        };
    }

    private @Nullable SqlNode clock(String name, SqlParserPos position) {
        if (!CLOCKS.contains(name.toLowerCase(Locale.ROOT))) {
            return null;
        }
        DataType type = name.equalsIgnoreCase("current_date") ? DataType.DATE : DataType.TIMESTAMP;
        return ScalarOperator.cast(type).node(List.of(Constant.node(statement.now(), position)), position);
    }

    private @Nullable SqlNode function(SqlCall call, Binder binder) {
        String name = Binder.functionName(call);
        SqlParserPos position = call.getParserPosition();
        if (name.equals("grouping") || name.equals("grouping_id")) {
            if (call.operandCount() == 0
                    || (name.equals("grouping") && call.operandCount() > 1)
                    || call.operandCount() >= Long.SIZE) {
                throw new Problem(
                        ErrorCode.TYPE_MISMATCH,
                        position,
                        "Give grouping one key of GROUP BY, and grouping_id 1 to 63.");
            }
            return binder.bindAggregate(name, call, null);
        }
        if (WindowBinder.needsWindow(name)) {
            throw new Problem(
                    ErrorCode.SYNTAX_ERROR, position, name + " is a window function. Follow it with OVER (...).");
        }
        return call.operandCount() == 0 ? clock(name, position) : null;
    }

    /** Decorrelation gives null for each aggregate of an empty group, since it knows none of ours. */
    @Override
    public SqlNode aggregate(String function, SqlNode call) {
        Expr.Literal ofNoRows = switch (function) {
            case "count", "count_if", "approx_count_distinct" -> new Expr.Literal(0L, DataType.BIGINT);
            case "grouping" -> new Expr.Literal(1L, DataType.TINYINT);
            case "grouping_id" -> new Expr.Literal((1L << ((SqlCall) call).operandCount()) - 1, DataType.BIGINT);
            default -> null;
        };
        SqlParserPos position = call.getParserPosition();
        return queries.isNested() && ofNoRows != null
                ? ScalarOperator.node("coalesce", List.of(call, Constant.node(ofNoRows, position)), position)
                : call;
    }

    private Named subquery(SqlNode query) {
        return queries.within(input).bind(query);
    }

    private Named subquery(SqlNode query, int columns) {
        Named bound = subquery(query);
        if (bound.names().size() != columns) {
            throw new Problem(
                    ErrorCode.TYPE_MISMATCH,
                    query.getParserPosition(),
                    "This subquery has " + bound.names().size() + " columns, and its place takes " + columns + ".");
        }
        return bound;
    }

    /**
     * Unless it is a lone aggregate, the query is made one, with a check of its count. Calcite's own check would also
     * fail on the rows of a correlated query that no outer row asks for.
     */
    private SqlNode scalar(SqlNode written) {
        Named query = subquery(written, 1);
        if (query.query() instanceof SqlSelect select
                && select.getGroup() == null
                && select.getHaving() == null
                && select.getFetch() == null
                && select.getOffset() == null
                && !select.isDistinct()
                && SqlNodes.any(select.getSelectList(), SqlNodes::isAggregate)) {
            return select;
        }
        SqlParserPos position = written.getParserPosition();
        String alias = statement.newAlias();
        SqlNode value = query.scope("", alias).entries().get(0).reference().apply(position);
        SqlNode count = aggregate("count", AggregateOperator.node("count", List.of(), position));
        SqlNode any = AggregateOperator.node(
                "min_by", List.of(value, ScalarOperator.node("is_null", List.of(value), position)), position);
        SqlNode checked = ScalarOperator.ONLY_VALUE.createCall(position, count, any);
        return SqlNodes.select(
                SqlNodeList.of(SqlNodes.alias(checked, ColumnNames.numbered(0, "subquery"))), query.as(alias), null);
    }

    /** {@code IN}, {@code = ANY} and the like. The negated ones become NOT over the others. */
    private SqlNode quantified(SqlCall call, Binder binder) {
        SqlParserPos position = call.getParserPosition();
        SqlNode written = call.operand(0);
        List<SqlNode> values = (written.getKind() == SqlKind.ROW
                        ? ((SqlCall) written).getOperandList()
                        : List.of(written))
                .stream().map(binder::bind).toList();
        boolean negated = call.getKind() == SqlKind.NOT_IN || call.getKind() == SqlKind.ALL;
        SqlKind comparison = SqlKind.EQUALS;
        if (call.getOperator() instanceof SqlQuantifyOperator quantifier) {
            comparison = negated ? quantifier.comparisonKind.negateNullSafe() : quantifier.comparisonKind;
        }
        if (values.size() > 1 && comparison != SqlKind.EQUALS) {
            throw new Problem(
                    ErrorCode.UNSUPPORTED, position, "Rows of values can only be equal. Compare one column at a time.");
        }
        SqlOperator operator =
                comparison == SqlKind.EQUALS ? SqlStdOperatorTable.IN : SqlStdOperatorTable.some(comparison);
        SqlNode test = operator.createCall(
                position,
                values.size() == 1 ? values.get(0) : SqlStdOperatorTable.ROW.createCall(position, values),
                subquery(call.operand(1), values.size()).query());
        return negated ? ScalarOperator.node("not", List.of(test), position) : test;
    }
}
