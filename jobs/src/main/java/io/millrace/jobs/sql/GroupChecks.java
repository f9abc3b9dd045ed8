package io.millrace.jobs.sql;

import io.millrace.core.ErrorCode;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Util;

/** Refuses the uses of aggregates and keys in one SELECT that Calcite's validator lets pass, or gives to another query. */
final class GroupChecks {
    private final List<SqlNode> keys;

    /** The aliases of the tables and subqueries in FROM. */
    private final Set<String> own;

    private GroupChecks(SqlSelect select, Scope input) {
        this.keys = GroupByBinder.keys(select.getGroup());
        this.own = input.entries().stream()
                .flatMap(entry -> sources(entry.reference().apply(SqlParserPos.ZERO)))
                .collect(Collectors.toSet());
    }

    /** {@code others} is the further expressions that see the groups. */
    static void check(SqlSelect select, List<SqlNode> others, Scope input) {
        SqlNodeList clauses = new SqlNodeList(Rels.concat(select.getSelectList(), others), SqlParserPos.ZERO);
        Optional.ofNullable(select.getHaving()).ifPresent(clauses::add);
        if (select.getGroup() != null || select.getHaving() != null || SqlNodes.any(clauses, SqlNodes::isAggregate)) {
            new GroupChecks(select, input).overGroups(clauses);
        }
    }

    private void overGroups(SqlNode node) {
        if (SqlNodes.indexOf(node, keys) >= 0) {
            return;
        }
        if (SqlNodes.isAggregate(node)) {
            aggregate((SqlCall) node);
        } else if (node.isA(SqlKind.QUERY)) {
            inSubquery(node);
        } else {
            SqlNodes.children(node).forEach(this::overGroups);
        }
    }

    private void aggregate(SqlCall call) {
        if (sources(call).findAny().isPresent() && sources(call).noneMatch(own::contains)) {
            throw new Problem(
                    ErrorCode.UNSUPPORTED,
                    call.getParserPosition(),
                    "This aggregate reads only columns of an enclosing query. Compute it there, in a subquery in FROM.");
        }
        if (((AggregateOperator) call.getOperator()).isGroupingIndicator()
                && call.getOperandList().stream().anyMatch(key -> SqlNodes.indexOf(key, keys) < 0)) {
            throw new Problem(
                    ErrorCode.UNKNOWN_COLUMN,
                    call.getParserPosition(),
                    "grouping and grouping_id take only keys of GROUP BY.");
        }
    }

    private void inSubquery(SqlNode node) {
        if (node instanceof SqlIdentifier column
                && own.contains(column.names.get(0))
                && SqlNodes.indexOf(column, keys) < 0) {
            throw ungrouped(ColumnNames.plain(Util.last(column.names)), "GROUP BY", column.getParserPosition());
        }
        SqlNodes.children(node).forEach(this::inSubquery);
    }

    static Problem ungrouped(String column, String clause, SqlParserPos position) {
        return new Problem(
                ErrorCode.UNKNOWN_COLUMN,
                position,
                "A group has no single value of \"" + column + "\". Add it to " + clause
                        + ", or put it in an aggregate such as min.");
    }

    private static Stream<String> sources(SqlNode node) {
        return SqlNodes.parts(node)
                .flatMap(
                        part -> part instanceof SqlIdentifier column ? Stream.of(column.names.get(0)) : Stream.empty());
    }
}
