package io.millrace.jobs;

import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.sql.QueryPlanner;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** Copies a table, into another format or layout, or with fewer rows or other columns. */
public final class ConvertTemplate extends Template<ConvertTemplate> {
    private final List<String> paths;

    ConvertTemplate(Configuration conf, List<String> paths) {
        super(conf, "convert");
        this.paths = List.copyOf(paths);
    }

    @Override
    ConvertTemplate self() {
        return this;
    }

    @Override
    PlanNode plan(Inputs inputs) throws IOException {
        return QueryPlanner.rows(inputs.open(paths), where(), select());
    }
}
