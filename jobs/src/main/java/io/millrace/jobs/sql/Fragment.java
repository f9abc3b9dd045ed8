package io.millrace.jobs.sql;

import io.millrace.core.ErrorCode;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * The text of one option.
 *
 * @param number from 1. Calcite carries it as the line of each position, so that a node of the assembled query still
 *     says which option it came from
 * @param tables what the text is about, for messages
 */
record Fragment(int number, String option, String tables, String text) {
    /** The position of the characters from {@code start} up to {@code end}. */
    SqlParserPos position(int start, int end) {
        return new SqlParserPos(number, start + 1, number, Math.max(start + 1, end));
    }

    Problem syntaxError(int start, String detail) {
        return new Problem(ErrorCode.SYNTAX_ERROR, position(start, start), detail);
    }
}
