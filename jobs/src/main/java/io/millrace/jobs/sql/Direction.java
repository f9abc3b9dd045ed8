package io.millrace.jobs.sql;

import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** What follows a key in ORDER BY. */
record Direction(boolean descending, boolean nullsFirst) {
    /** Unless the text says otherwise, null is the least value. */
    static Direction of(SqlNode key) {
        boolean explicit = key.getKind() == SqlKind.NULLS_FIRST || key.getKind() == SqlKind.NULLS_LAST;
        SqlNode directed = explicit ? ((SqlCall) key).operand(0) : key;
        boolean descending = directed.getKind() == SqlKind.DESCENDING;
        return new Direction(descending, explicit ? key.getKind() == SqlKind.NULLS_FIRST : !descending);
    }

    /** A key without its direction. */
    static SqlNode valueOf(SqlNode key) {
        return switch (key.getKind()) {
            case NULLS_FIRST, NULLS_LAST, DESCENDING -> valueOf(((SqlCall) key).operand(0));
            default -> key;
        };
    }

    /** A key that says where nulls go, since Calcite's default is not ours. */
    SqlNode apply(SqlNode value) {
        SqlParserPos position = value.getParserPosition();
        return (nullsFirst ? SqlStdOperatorTable.NULLS_FIRST : SqlStdOperatorTable.NULLS_LAST)
                .createCall(position, descending ? SqlStdOperatorTable.DESC.createCall(position, value) : value);
    }
}
