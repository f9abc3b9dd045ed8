package io.millrace.jobs;

import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.sql.QueryPlanner;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import org.apache.hadoop.conf.Configuration;

/** Copies a table, into another format or layout, or with fewer rows or other columns. */
public final class ConvertTemplate extends Template<ConvertTemplate> {
    private final List<String> paths;
    private OptionalLong limit = OptionalLong.empty();

    ConvertTemplate(Configuration conf, List<String> paths) {
        super(conf, "convert");
        this.paths = List.copyOf(paths);
    }

    /** Keeps at most this many rows, which may be any. */
    public ConvertTemplate limit(long rows) {
        limit = TopTemplate.checkedLimit(rows);
        return this;
    }

    @Override
    ConvertTemplate self() {
        return this;
    }

    @Override
    PlanNode plan(Inputs inputs) throws IOException {
        PlanNode rows = QueryPlanner.rows(inputs.open(paths), where(), select());
        return limit.isPresent() ? new PlanNode.Sort(rows, List.of(), List.of(), limit) : rows;
    }
}
