package io.millrace.jobs;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.sql.QueryPlanner;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Keeps the first rows of a table, or of each of its groups. Among rows that tie, any may be kept. */
public final class TopTemplate extends Template<TopTemplate> {
    private final List<String> paths;
    private @Nullable String by;
    private @Nullable String per;
    private OptionalLong limit = OptionalLong.empty();

    TopTemplate(Configuration conf, List<String> paths) {
        super(conf, "top");
        this.paths = List.copyOf(paths);
    }

    /** The order, as in {@code score desc}. Required. */
    public TopTemplate by(String order) {
        by = order;
        return this;
    }

    /** How many rows to keep. Required. */
    public TopTemplate limit(long rows) {
        limit = checkedLimit(rows);
        return this;
    }

    /** The expressions that make a group. */
    public TopTemplate per(String expressions) {
        per = expressions;
        return this;
    }

    static OptionalLong checkedLimit(long rows) {
        if (rows < 0) {
            throw new MillraceException(ErrorCode.INVALID_OPTION, "--limit is " + rows + ". Give 0 or more.");
        }
        return OptionalLong.of(rows);
    }

    @Override
    TopTemplate self() {
        return this;
    }

    @Override
    PlanNode plan(Inputs inputs) throws IOException {
        if (by == null || limit.isEmpty()) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION, "top needs --by and --limit, as in --by 'score desc' --limit 10.");
        }
        return QueryPlanner.ordered(inputs.open(paths), where(), per, by, limit, select(), "--per", "--by");
    }
}
