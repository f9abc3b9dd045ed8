package io.millrace.jobs;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.sql.Clauses;
import io.millrace.jobs.sql.QueryPlanner;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** Groups the rows of one table, and aggregates each group. */
public final class AggregateTemplate extends GroupingTemplate<AggregateTemplate> {
    private final List<String> paths;

    AggregateTemplate(Configuration conf, List<String> paths) {
        super(conf, "aggregate");
        this.paths = List.copyOf(paths);
    }

    @Override
    AggregateTemplate self() {
        return this;
    }

    @Override
    PlanNode plan(Inputs inputs) throws IOException {
        Clauses clauses = clauses();
        if (clauses.by().isEmpty() && clauses.aggregates().isEmpty()) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION, "An aggregate needs --by or --agg. Try --agg 'count(*)'.");
        }
        return QueryPlanner.aggregate(inputs.open(paths), clauses);
    }
}
