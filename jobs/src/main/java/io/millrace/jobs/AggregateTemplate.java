package io.millrace.jobs;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.Tables;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.sql.Clauses;
import io.millrace.jobs.sql.QueryPlanner;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** Groups the rows of one table, and aggregates each group. */
public final class AggregateTemplate extends Template<AggregateTemplate> {
    private final List<String> inputs;

    AggregateTemplate(Configuration conf, List<String> inputs) {
        super(conf, "aggregate");
        this.inputs = List.copyOf(inputs);
    }

    @Override
    AggregateTemplate self() {
        return this;
    }

    @Override
    List<String> inputs() {
        return inputs;
    }

    @Override
    PlanNode plan(Configuration conf, Clauses clauses) throws IOException {
        if (inputs.isEmpty() || (clauses.by().isEmpty() && clauses.aggregates().isEmpty())) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION, "An aggregate needs an input, and --by or --agg. Try --agg 'count(*)'.");
        }
        return QueryPlanner.aggregate(Tables.open(conf, inputs), clauses);
    }
}
