package io.millrace.jobs.sql;

import io.millrace.core.ErrorCode;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Binds GROUP BY. A key may be the place or the alias of a result. */
final class GroupByBinder {
    /** Each row is copied for each grouping set. The limit is Spark's. */
    private static final int MOST_SETS = 4096;

    private static final Set<SqlKind> LISTS = Set.of(SqlKind.ROLLUP, SqlKind.CUBE, SqlKind.GROUPING_SETS, SqlKind.ROW);

    private final Statement statement;
    private final Outputs outputs;
    private final Binder binder;

    GroupByBinder(Statement statement, Outputs outputs, Binder binder) {
        this.statement = statement;
        this.outputs = outputs;
        this.binder = binder;
    }

    SqlNodeList bind(SqlNodeList written) {
        SqlParserPos position = written.getParserPosition();
        List<SqlNode> elements = written;
        if (statement.liftedAt(Util.last(elements)) instanceof Lifted.Word word) {
            if (word == Lifted.Word.ALL && elements.size() == 1) {
                return all(position);
            }
            SqlOperator sets = word == Lifted.Word.CUBE ? SqlStdOperatorTable.CUBE : SqlStdOperatorTable.ROLLUP;
            elements = word == Lifted.Word.ALL ? elements : List.of(sets.createCall(position, Util.skipLast(elements)));
        }
        if (elements.stream().mapToDouble(GroupByBinder::setCount).reduce(1, (a, b) -> a * b) > MOST_SETS) {
            throw new Problem(
                    ErrorCode.UNSUPPORTED,
                    position,
                    "This makes over " + MOST_SETS + " grouping sets. List those that you need in GROUPING SETS.");
        }
        return new SqlNodeList(elements.stream().map(this::element).toList(), position);
    }

    private SqlNodeList all(SqlParserPos position) {
        List<SqlNode> keys = outputs.expressions().stream()
                .filter(result -> !SqlNodes.any(result, SqlNodes::isAggregate)
                        && Constant.valueOf(result).isEmpty())
                .toList();
        return new SqlNodeList(keys.isEmpty() ? List.of(SqlNodeList.EMPTY) : keys, position);
    }

    private static double setCount(SqlNode element) {
        List<SqlNode> members = element instanceof SqlCall call ? call.getOperandList() : List.of();
        return switch (element.getKind()) {
            case CUBE -> Math.pow(2, members.size());
            case ROLLUP -> members.size() + 1;
            case GROUPING_SETS ->
                members.stream().mapToDouble(GroupByBinder::setCount).sum();
            default -> 1;
        };
    }

    private SqlNode element(SqlNode written) {
        SqlParserPos position = written.getParserPosition();
        if (written instanceof SqlNodeList empty && empty.isEmpty()) {
            return written;
        }
        if (written instanceof SqlCall call && LISTS.contains(call.getKind())) {
            return call.getOperator()
                    .createCall(
                            position,
                            call.getOperandList().stream().map(this::element).toList());
        }
        SqlNode key = outputs.atPlace(statement.liftedAt(written), position).orElseGet(() -> binder.bind(written));
        if (SqlNodes.any(key, part -> SqlNodes.isAggregate(part) || part.getKind() == SqlKind.OVER)) {
            throw new Problem(
                    ErrorCode.SYNTAX_ERROR,
                    position,
                    "This is computed from the groups, so it cannot be one of their keys.");
        }
        return key;
    }

    /** All the keys of a bound clause, or of a part of one. */
    static List<SqlNode> keys(@Nullable SqlNode element) {
        if (element instanceof SqlCall call && LISTS.contains(call.getKind())) {
            return keys(new SqlNodeList(call.getOperandList(), SqlParserPos.ZERO));
        }
        if (element instanceof SqlNodeList list) {
            return list.stream().flatMap(member -> keys(member).stream()).toList();
        }
        return element == null ? List.of() : List.of(element);
    }
}
