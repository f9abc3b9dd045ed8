package io.millrace.jobs.sql;

import io.millrace.skewjoin.JoinType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Litmus;
import org.jspecify.annotations.Nullable;

/** Builds and searches Calcite's syntax trees. */
final class SqlNodes {
    private SqlNodes() {}

    static SqlNode alias(SqlNode node, String name) {
        return SqlStdOperatorTable.AS.createCall(
                node.getParserPosition(), node, new SqlIdentifier(name, node.getParserPosition()));
    }

    static SqlSelect select(SqlNodeList items, @Nullable SqlNode from, @Nullable SqlNode where) {
        return new SqlSelect(
                SqlParserPos.ZERO, null, items, from, where, null, null, null, null, null, null, null, null);
    }

    /** Calcite converts no semi or anti join from SQL, so those are left joins with a mark on their condition. */
    static SqlNode join(SqlNode left, SqlNode right, JoinType type, SqlNode condition) {
        SqlParserPos nowhere = SqlParserPos.ZERO;
        return new SqlJoin(
                nowhere,
                left,
                SqlLiteral.createBoolean(false, nowhere),
                org.apache.calcite.sql.JoinType.valueOf(type.returnsPairs() ? type.name() : "LEFT")
                        .symbol(nowhere),
                right,
                JoinConditionType.ON.symbol(nowhere),
                type.returnsPairs()
                        ? condition
                        : (type == JoinType.SEMI ? ScalarOperator.SEMI : ScalarOperator.ANTI)
                                .createCall(condition.getParserPosition(), condition));
    }

    /** The parts of an expression, itself included, but for what is inside its subqueries. */
    static Stream<SqlNode> parts(SqlNode node) {
        List<SqlNode> parts = new ArrayList<>(List.of(node));
        for (int next = 0; next < parts.size(); next++) {
            if (!parts.get(next).isA(SqlKind.QUERY)) {
                parts.addAll(children(parts.get(next)));
            }
        }
        return parts.stream();
    }

    static List<SqlNode> children(SqlNode node) {
        List<SqlNode> all = node instanceof SqlCall call
                ? call.getOperandList()
                : node instanceof SqlNodeList list ? list : List.of();
        return all.stream().filter(Objects::nonNull).toList();
    }

    static boolean any(SqlNode node, Predicate<SqlNode> test) {
        return parts(node).anyMatch(test);
    }

    /** The place of the first node that reads the same, or -1. */
    static int indexOf(SqlNode node, List<SqlNode> nodes) {
        return IntStream.range(0, nodes.size())
                .filter(index -> nodes.get(index).equalsDeep(node, Litmus.IGNORE))
                .findFirst()
                .orElse(-1);
    }

    /** Whether a node calls an aggregate that is no window function. */
    static boolean isAggregate(SqlNode node) {
        return node instanceof SqlCall call
                && call.getOperator() instanceof AggregateOperator operator
                && operator.window() == null;
    }
}
