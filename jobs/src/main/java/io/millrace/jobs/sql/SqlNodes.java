package io.millrace.jobs.sql;

import io.millrace.skewjoin.JoinType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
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
import org.jspecify.annotations.Nullable;

/** Builds and searches Calcite's syntax trees. */
final class SqlNodes {
    private SqlNodes() {}

    static SqlNode alias(SqlNode node, String name) {
        return SqlStdOperatorTable.AS.createCall(SqlParserPos.ZERO, node, new SqlIdentifier(name, SqlParserPos.ZERO));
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
    static Stream<SqlNode> parts(@Nullable SqlNode node) {
        List<SqlNode> parts = new ArrayList<>();
        collect(node, parts);
        return parts.stream();
    }

    private static void collect(@Nullable SqlNode node, List<SqlNode> parts) {
        if (node == null) {
            return;
        }
        parts.add(node);
        if (node instanceof SqlNodeList list) {
            list.forEach(member -> collect(member, parts));
        } else if (node instanceof SqlCall call && !call.isA(SqlKind.QUERY)) {
            call.getOperandList().forEach(operand -> collect(operand, parts));
        }
    }

    static boolean any(SqlNode node, Predicate<SqlNode> test) {
        return parts(node).anyMatch(test);
    }

    /** Whether a node calls an aggregate that is no window function. */
    static boolean isAggregate(SqlNode node) {
        return node instanceof SqlCall call
                && call.getOperator() instanceof AggregateOperator operator
                && operator.window() == null;
    }
}
