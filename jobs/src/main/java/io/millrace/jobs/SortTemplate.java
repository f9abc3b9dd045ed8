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

/** Puts a table in order. The part files of the output are in order by name, within each partition if there are any. */
public final class SortTemplate extends Template<SortTemplate> {
    private final List<String> paths;
    private @Nullable String by;
    private OptionalLong limit = OptionalLong.empty();

    SortTemplate(Configuration conf, List<String> paths) {
        super(conf, "sort");
        this.paths = List.copyOf(paths);
    }

    /** The order, as in {@code a desc, b nulls last}. Required. */
    public SortTemplate by(String order) {
        by = order;
        return this;
    }

    /** Keeps only the first rows. */
    public SortTemplate limit(long rows) {
        limit = TopTemplate.checkedLimit(rows);
        return this;
    }

    @Override
    SortTemplate self() {
        return this;
    }

    @Override
    PlanNode plan(Inputs inputs) throws IOException {
        if (by == null) {
            throw new MillraceException(ErrorCode.INVALID_OPTION, "A sort needs --by, as in 'a desc, b'.");
        }
        return QueryPlanner.ordered(inputs.open(paths), where(), null, by, limit, select(), "--per", "--by");
    }
}
