package io.millrace.jobs.sql;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.util.function.Supplier;
import org.apache.calcite.sql.parser.SqlParserPos;

/** A fault at some place in a query. {@link Fragments} turns it into a message that shows the place. */
final class Problem extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ErrorCode code;
    private final SqlParserPos position;

    Problem(ErrorCode code, SqlParserPos position, String detail) {
        super(detail);
        this.code = code;
        this.position = position;
    }

    /** Runs a step whose errors do not know where in the query they arise. */
    static <T> T locating(SqlParserPos position, Supplier<T> step) {
        try {
            return step.get();
        } catch (MillraceException e) {
            throw new Problem(e.code(), position, e.detail());
        }
    }

    ErrorCode code() {
        return code;
    }

    SqlParserPos position() {
        return position;
    }
}
