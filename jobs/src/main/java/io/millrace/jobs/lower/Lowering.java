package io.millrace.jobs.lower;

import io.millrace.columnar.expr.Expr;
import io.millrace.formats.Scan;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.stage.Output;
import io.millrace.jobs.stage.Step;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * Walks a logical plan from its inputs up, fusing operators into as few stages as it can. A stage is handed to the runner
 * as soon as it is complete, so the stages above it are sized from its true output.
 */
public final class Lowering {
    private final Stages stages;
    private final KeySampler sampler;
    private final JoinLowering joins;
    private final AggregateLowering aggregates;
    private final SortLowering sorts;

    /** Nothing is written to {@code scratch} except by the runner. */
    public Lowering(
            Configuration conf,
            Machines machines,
            Overrides overrides,
            String runId,
            Path scratch,
            StageRunner runner) {
        Sizing sizing = new Sizing(machines, overrides, conf);
        this.stages = new Stages(runId, scratch, sizing, runner);
        this.sampler = new KeySampler(conf);
        this.sorts = new SortLowering(sizing, sampler, stages);
        this.joins = new JoinLowering(overrides.strategy(), machines, sizing, sampler, stages, runner);
        this.aggregates = new AggregateLowering(sizing, sampler, stages, runner);
    }

    public StageResult toFiles(PlanNode root, Output.Files files, Path folder) throws IOException {
        PlanNode plan =
                files.partitionColumns().isEmpty() ? root : Partitioning.clustered(root, files.partitionColumns());
        return stages.run(lower(plan), files, folder, false);
    }

    public StageResult toBlocks(PlanNode root) throws IOException {
        return stages.toBlocks(lower(root), false);
    }

    /** Samples a plan that only reads, filters and projects. All its columns are the key. */
    public KeyDistribution survey(PlanNode keys, int reducers) throws IOException {
        return KeyDistribution.of(sampler, lower(keys), keys.schema(), reducers);
    }

    private Flow lower(PlanNode node) throws IOException {
        if (node instanceof PlanNode.Read read) {
            return read(read);
        }
        if (node instanceof PlanNode.Filter filter) {
            Flow input = lower(filter.input());
            return input.then(new Step.Filter(filter.condition()), input.estimate());
        }
        if (node instanceof PlanNode.Project project) {
            Flow input = lower(project.input());
            return onlyRenames(project)
                    ? input
                    : input.then(
                            new Step.Project(project.expressions()),
                            input.estimate().project(project.expressions()));
        }
        if (node instanceof PlanNode.Sort sort) {
            return sorts.lower(sort, lower(sort.input()));
        }
        if (node instanceof PlanNode.Join join) {
            return joins.lower(join, stages.onMapSide(lower(join.left())), stages.onMapSide(lower(join.right())));
        }
        PlanNode.Aggregate aggregate = (PlanNode.Aggregate) node;
        return aggregates.lower(aggregate, lower(aggregate.input()));
    }

    private static Flow read(PlanNode.Read read) throws IOException {
        Scan scan = read.table().scan(read.columns(), read.skipFilter());
        List<Double> columnBytes = IntStream.range(0, read.columns().size())
                .mapToObj(column -> (double) scan.decodedBytes(column) / Math.max(scan.rows(), 1))
                .toList();
        return Flow.reading(new Source.OfTable(read, scan), new Estimate((double) scan.rows(), columnBytes));
    }

    private static boolean onlyRenames(PlanNode.Project project) {
        List<Expr> expressions = project.expressions();
        return expressions.size() == project.input().schema().size()
                && IntStream.range(0, expressions.size())
                        .allMatch(index ->
                                expressions.get(index) instanceof Expr.ColumnRef column && column.index() == index);
    }
}
