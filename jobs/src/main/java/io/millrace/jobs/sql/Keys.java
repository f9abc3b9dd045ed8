package io.millrace.jobs.sql;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.DataType;
import io.millrace.core.ErrorCode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** What may serve to group, match or order rows. */
final class Keys {
    private Keys() {}

    static void requireFlat(Expr key, String option, SqlParserPos position) {
        if (key.type().isNested()) {
            String advice = key.type().kind() == DataType.Kind.STRUCT ? "Name its fields, or use" : "Use";
            throw new Problem(
                    ErrorCode.UNSUPPORTED,
                    position,
                    "\"" + key + "\" has the nested type " + key.type() + ", so it cannot be a key of " + option + ". "
                            + advice + " to_json(...) to compare it as text.");
        }
    }
}
