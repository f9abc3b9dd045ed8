package io.millrace.jobs.sql;

import io.millrace.core.ErrorCode;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Binds a query of any form: it names only tables and columns that exist, and calls only our operators. */
final class QueryBinder {
    /** A WITH query. It sees those before it, and the columns that its WITH sees. */
    record Definition(SqlWithItem item, QueryBinder binder) {}

    private final Statement statement;
    private final Map<String, Definition> definitions;
    private final @Nullable Scope outer;

    QueryBinder(Statement statement) {
        this(statement, Map.of(), null);
    }

    private QueryBinder(Statement statement, Map<String, Definition> definitions, @Nullable Scope outer) {
        this.statement = statement;
        this.definitions = definitions;
        this.outer = outer;
    }

    Statement statement() {
        return statement;
    }

    /** By their names in lower case. */
    Map<String, Definition> definitions() {
        return definitions;
    }

    /** Whether this binds a subquery of an expression. */
    boolean isNested() {
        return outer != null;
    }

    /** The scope, then the columns of the enclosing queries. */
    Scope withOuter(Scope scope) {
        return outer == null ? scope : scope.orElse(outer);
    }

    /** For the subqueries of a query that has these columns. */
    QueryBinder within(Scope scope) {
        return new QueryBinder(statement, definitions, withOuter(scope));
    }

    Named bind(SqlNode query) {
        return query instanceof SqlOrderBy order ? bind(order.query, order) : bind(query, null);
    }

    private Named bind(SqlNode query, @Nullable SqlOrderBy order) {
        if (query instanceof SqlWith with) {
            QueryBinder inner = defining(with);
            return order == null ? inner.bind(with.body) : inner.bind(with.body, order);
        }
        if (query instanceof SqlSelect select) {
            FromBinder.Source from = new FromBinder(this).bind(select.getFrom());
            return new SelectBinder(this, from).bind(select, order);
        }
        if (order != null || query.getKind() == SqlKind.VALUES) {
            return new SelectBinder(this, new FromBinder(this).bind(query)).bindAll(order);
        }
        if (query instanceof SqlCall call && call.isA(SqlKind.SET_QUERY)) {
            return setOperation(call);
        }
        if (query instanceof SqlOrderBy) {
            return bind(query);
        }
        throw new Problem(
                ErrorCode.SYNTAX_ERROR, query.getParserPosition(), "Expected a query here. Start it with SELECT.");
    }

    private QueryBinder defining(SqlWith with) {
        QueryBinder binder = this;
        Set<String> own = new HashSet<>();
        for (SqlNode node : with.withList) {
            SqlWithItem item = (SqlWithItem) node;
            String name = item.name.getSimple().toLowerCase(Locale.ROOT);
            if (!own.add(name)) {
                throw new Problem(
                        ErrorCode.SYNTAX_ERROR,
                        item.name.getParserPosition(),
                        "This WITH already has a query named \"" + item.name.getSimple() + "\". Rename one of them.");
            }
            Map<String, Definition> visible = new TreeMap<>(binder.definitions);
            visible.put(name, new Definition(item, binder));
            binder = new QueryBinder(statement, visible, outer);
        }
        return binder;
    }

    private Named setOperation(SqlCall call) {
        Named left = bind(call.operand(0));
        Named right = bind(call.operand(1));
        SqlParserPos position = call.operand(1).getParserPosition();
        if (left.names().size() != right.names().size()) {
            throw new Problem(
                    ErrorCode.TYPE_MISMATCH,
                    position,
                    "The sides of " + call.getOperator().getName() + " have "
                            + left.names().size() + " and " + right.names().size()
                            + " columns. Give them the same number.");
        }
        return new Named(call.getOperator().createCall(position, left.query(), right.query()), left.names());
    }
}
