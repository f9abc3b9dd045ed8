package io.millrace.jobs;

import io.millrace.jobs.plan.PlanNode;
import org.apache.hadoop.conf.Configuration;

/** Runs a plan that a test built, as a whole query. */
final class PlannedQuery extends Template<PlannedQuery> {
    private final PlanNode plan;

    PlannedQuery(Configuration conf, PlanNode plan) {
        super(conf, "query");
        this.plan = plan;
    }

    @Override
    PlannedQuery self() {
        return this;
    }

    @Override
    PlanNode plan(Inputs inputs) {
        return new PlanNode.Query(plan);
    }
}
