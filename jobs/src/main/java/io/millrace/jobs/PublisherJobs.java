package io.millrace.jobs;

import io.millrace.columnar.expr.Expr;
import io.millrace.core.Decision;
import io.millrace.formats.Table;
import io.millrace.formats.WriteOptions;
import io.millrace.formats.layout.Rewrite;
import io.millrace.formats.output.Publisher;
import io.millrace.formats.output.RunJobs;
import io.millrace.jobs.lower.Lowering;
import io.millrace.jobs.lower.Overrides;
import io.millrace.jobs.plan.Exprs;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.plan.Plans;
import io.millrace.jobs.sql.QueryPlanner;
import io.millrace.jobs.stage.Output;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Runs the jobs that a publisher asks for, as further stages of one run. */
record PublisherJobs(
        Lowering lowering,
        Configuration jobSettings,
        PlanNode result,
        Publisher output,
        List<Table> inputs,
        Overrides overrides,
        Consumer<Decision> decisions,
        Consumer<String> warnings)
        implements RunJobs {
    @Override
    public long writeResult() throws IOException {
        return lowering.toFiles(result, Output.Files.of(result.schema(), output.target()), output.dataFolder())
                .rows();
    }

    @Override
    public boolean isSizedByUser() {
        return overrides.reducers().isPresent() || overrides.splitBytes().isPresent();
    }

    @Override
    public Expr condition(Table table, String text, String option) {
        return QueryPlanner.condition(table, text, option);
    }

    @Override
    public long count(Table table, Expr condition) throws IOException {
        Tokens.request(jobSettings, table.referredFileSystems());
        List<Integer> columns = List.copyOf(Exprs.used(List.of(condition)));
        PlanNode read = new PlanNode.Read(table, columns, condition);
        return lowering.toBlocks(new PlanNode.Filter(read, Exprs.renumber(condition, columns::indexOf)))
                .rows();
    }

    @Override
    public void copy(Table table, Expr condition, WriteOptions write, List<Integer> partitionColumns, Path folder)
            throws IOException {
        Tokens.request(jobSettings, table.referredFileSystems());
        PlanNode rows = new PlanNode.Filter(Plans.readAll(table), condition);
        lowering.toFiles(rows, new Output.Files(table.schema(), write, partitionColumns), folder);
    }

    @Override
    public long rewrite(Rewrite rewrite, WriteOptions write, Path folder) throws IOException {
        Tokens.request(jobSettings, rewrite.referredFileSystems());
        return lowering.rewrite(rewrite, write, folder).rows();
    }

    @Override
    public void decided(Decision decision) {
        decisions.accept(decision);
    }

    @Override
    public void warning(String message) {
        warnings.accept(message);
    }
}
