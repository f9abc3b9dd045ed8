package io.millrace.jobs.sql;

import io.millrace.core.ErrorCode;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * The text of one option, or of a whole query.
 *
 * @param number from 1. Calcite carries it as the line of each position, so that a node of the assembled query still
 *     says which option it came from
 * @param option the option's name, or where a query comes from
 * @param tables what an option is about, for messages
 */
record Fragment(int number, String option, String tables, String text, Syntax syntax) {
    /** What the text may hold. */
    enum Syntax {
        OPTION,
        QUERY,
        /** A query in which double quotes make a name, as in standard SQL. */
        QUERY_WITH_QUOTED_NAMES
    }

    boolean isQuery() {
        return syntax != Syntax.OPTION;
    }

    /** The position of the characters from {@code start} up to {@code end}. */
    SqlParserPos position(int start, int end) {
        return new SqlParserPos(number, start + 1, number, Math.max(start + 1, end));
    }

    Problem syntaxError(int start, String detail) {
        return new Problem(ErrorCode.SYNTAX_ERROR, position(start, start), detail);
    }
}
