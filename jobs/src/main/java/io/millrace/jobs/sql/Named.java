package io.millrace.jobs.sql;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** A bound query, with the names that the user will see on its columns. */
record Named(SqlNode query, List<String> names) {
    /** The query as it stands in a FROM clause, with its columns under {@link ColumnNames their numbered names}. */
    SqlNode as(String alias) {
        List<SqlNode> operands = new ArrayList<>(List.of(query, new SqlIdentifier(alias, SqlParserPos.ZERO)));
        for (int column = 0; column < names.size(); column++) {
            operands.add(new SqlIdentifier(ColumnNames.numbered(column, names.get(column)), SqlParserPos.ZERO));
        }
        return SqlStdOperatorTable.AS.createCall(SqlParserPos.ZERO, operands);
    }

    /** The columns of {@link #as}. */
    Scope scope(String owner, String alias) {
        return Scope.numbered(owner, alias, names);
    }
}
