package io.millrace.jobs.sql;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.expr.Expr;
import io.millrace.core.ErrorCode;
import io.millrace.skewjoin.JoinType;
import io.millrace.skewjoin.Side;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Binds a FROM clause. */
final class FromBinder {
    /** Rows, or none for a query without FROM, and the names of their columns. */
    record Source(@Nullable SqlNode rows, Scope scope) {}

    private final QueryBinder queries;
    private final Statement statement;

    FromBinder(QueryBinder queries) {
        this.queries = queries;
        this.statement = queries.statement();
    }

    Source bind(@Nullable SqlNode from) {
        if (from == null) {
            return new Source(null, new Scope("A query without FROM", List.of()));
        }
        if (from instanceof SqlJoin join) {
            return join(join);
        }
        if (from instanceof SqlCall call && call.getKind() == SqlKind.AS) {
            List<SqlNode> operands = call.getOperandList();
            Source source = renamed(bind(operands.get(0)), operands.subList(2, operands.size()));
            return new Source(source.rows, source.scope.as(((SqlIdentifier) operands.get(1)).getSimple()));
        }
        if (from instanceof SqlIdentifier name) {
            Source source = table(name);
            return new Source(source.rows, source.scope.as(Util.last(name.names)));
        }
        if (from.getKind() == SqlKind.VALUES) {
            return values((SqlCall) from);
        }
        if (!from.isA(SqlKind.QUERY)) {
            throw new Problem(
                    ErrorCode.UNSUPPORTED,
                    from.getParserPosition(),
                    "FROM takes a table's name, a subquery or VALUES, and no table function or path. Name a path with --table.");
        }
        return subquery(queries.bind(from), "The subquery");
    }

    private Source subquery(Named query, String owner) {
        String alias = statement.newAlias();
        return new Source(query.as(alias), query.scope(owner, alias));
    }

    private Source table(SqlIdentifier name) {
        QueryBinder.Definition with =
                name.isSimple() ? queries.definitions().get(name.getSimple().toLowerCase(Locale.ROOT)) : null;
        if (with != null) {
            return renamed(
                    subquery(with.binder().bind(with.item().query), name.getSimple()),
                    Objects.<List<SqlNode>>requireNonNullElse(with.item().columnList, List.of()));
        }
        CatalogTable table = statement.table(name, queries.definitions().keySet());
        return new Source(
                table.rows(),
                new Scope(String.join(".", name.names), table.scope().entries()));
    }

    private static Source renamed(Source source, List<SqlNode> names) {
        List<Scope.Entry> columns = source.scope.entries();
        if (names.isEmpty()) {
            return source;
        }
        if (names.size() != columns.size()) {
            throw new Problem(
                    ErrorCode.SYNTAX_ERROR,
                    names.get(0).getParserPosition(),
                    "These are " + names.size() + " names for " + columns.size() + " columns. Give one for each.");
        }
        List<Scope.Entry> entries = new ArrayList<>();
        for (SqlNode name : names) {
            entries.add(new Scope.Entry(
                    ((SqlIdentifier) name).getSimple(),
                    null,
                    false,
                    columns.get(entries.size()).reference()));
        }
        return new Source(source.rows, new Scope(source.scope.owner(), entries));
    }

    private Source values(SqlCall values) {
        Binder binder = new QueryExpressions(queries, bind(null).scope).binder();
        List<List<Expr>> rows = new ArrayList<>();
        for (SqlNode row : values.getOperandList()) {
            rows.add(((SqlCall) row)
                    .getOperandList().stream()
                            .map(
                                    value -> Constant.valueOf(binder.bind(value))
                                            .orElseThrow(
                                                    () -> new Problem(
                                                            ErrorCode.UNSUPPORTED,
                                                            value.getParserPosition(),
                                                            "VALUES takes valid constants. Use SELECT with UNION ALL for anything else.")))
                            .toList());
            if (Util.last(rows).size() != rows.get(0).size()) {
                throw new Problem(
                        ErrorCode.SYNTAX_ERROR,
                        row.getParserPosition(),
                        "Give each row of VALUES as many values as the first.");
            }
        }
        CatalogTable table = statement.add(
                Problem.locating(values.getParserPosition(), () -> CatalogTable.ofRows(statement.newAlias(), rows)));
        return new Source(table.rows(), table.scope());
    }

    private Source join(SqlJoin join) {
        Source left = bind(join.getLeft());
        Source right = bind(join.getRight());
        JoinType type = typeOf(join);
        Scope both = new Scope("The FROM clause", Rels.concat(left.scope.entries(), right.scope.entries()));
        SqlNode written = join.getCondition();
        SqlParserPos position =
                written == null ? join.getJoinTypeNode().getParserPosition() : written.getParserPosition();
        SqlNode condition;
        if (written == null || written instanceof SqlNodeList) {
            SharedKeys keys = new SharedKeys(left.scope, right.scope, type);
            condition = Constant.node(Terms.TRUE, position);
            for (SqlNode name : join.isNatural()
                    ? keys.commonNames(position)
                    : Objects.<List<SqlNode>>requireNonNullElse((SqlNodeList) written, List.of())) {
                condition = ScalarOperator.node("and", List.of(condition, keys.add((SqlIdentifier) name)), position);
            }
            both = new Scope(both.owner(), keys.entries());
        } else if (join.isNatural()) {
            throw new Problem(ErrorCode.SYNTAX_ERROR, position, "A NATURAL join takes no ON. Leave one of them out.");
        } else {
            condition = new QueryExpressions(queries, both).binder().condition(written);
        }
        SqlNode rows = SqlNodes.join(requireNonNull(left.rows), requireNonNull(right.rows), type, condition);
        return new Source(rows, type.returnsPairs() ? both : left.scope);
    }

    private JoinType typeOf(SqlJoin join) {
        JoinType type = switch (join.getJoinType()) {
            case LEFT -> JoinType.LEFT;
            case RIGHT -> JoinType.RIGHT;
            case FULL -> JoinType.FULL;
            default -> JoinType.INNER;
        };
        SqlParserPos position = join.getJoinTypeNode().getParserPosition();
        String word = join.getJoinType() == org.apache.calcite.sql.JoinType.COMMA
                ? ""
                : statement.parser().wordBefore(position);
        if (!word.equals("semi") && !word.equals("anti")) {
            return type;
        }
        if (type.preserves(Side.RIGHT)) {
            throw new Problem(
                    ErrorCode.UNSUPPORTED, position, "A semi or anti join keeps its left side. Swap the sides.");
        }
        return word.equals("semi") ? JoinType.SEMI : JoinType.ANTI;
    }
}
