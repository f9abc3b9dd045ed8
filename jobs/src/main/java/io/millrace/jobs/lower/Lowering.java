package io.millrace.jobs.lower;

import io.millrace.formats.WriteOptions;
import io.millrace.formats.layout.Rewrite;
import io.millrace.jobs.optimize.Cardinalities;
import io.millrace.jobs.optimize.Optimizer;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.plan.Plans;
import io.millrace.jobs.stage.Output;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * Turns a logical plan into as few stages as it can. A stage is handed to the runner as soon as it is complete, so the
 * stages above it are sized from its true output.
 */
public final class Lowering {
    private final Configuration conf;
    private final Machines machines;
    private final Overrides overrides;
    private final Precedents precedents;
    private final String runId;
    private final Path scratch;
    private final StageRunner runner;
    private final AtomicInteger stageCount = new AtomicInteger();

    /** It lowers one run's plans. Nothing is written to {@code scratch} except by the runner. */
    public Lowering(
            Configuration conf,
            Machines machines,
            Overrides overrides,
            Precedents precedents,
            String runId,
            Path scratch,
            StageRunner runner) {
        this.conf = conf;
        this.machines = machines;
        this.overrides = overrides;
        this.precedents = precedents;
        this.runId = runId;
        this.scratch = scratch;
        this.runner = runner;
    }

    public StageResult toFiles(PlanNode root, Output.Files files, Path folder) throws IOException {
        Tools tools = tools(root);
        PlanNode plan = root instanceof PlanNode.Query query ? query.input() : root;
        PlanNode clustered =
                files.partitionColumns().isEmpty() ? plan : Partitioning.clustered(plan, files.partitionColumns());
        return tools.stages().toFiles(lower(clustered, tools), files, folder);
    }

    public StageResult toBlocks(PlanNode root) throws IOException {
        Tools tools = tools(root);
        Flow flow = lower(root instanceof PlanNode.Query query ? query.input() : root, tools);
        return tools.stages().stored(flow).result().orElseThrow();
    }

    /** Writes each of the rewrite's files into a partition folder for its number. */
    public StageResult rewrite(Rewrite rewrite, WriteOptions write, Path folder) throws IOException {
        PlanNode read = Plans.readAll(rewrite);
        Tools tools = tools(read);
        Flow flow = RewriteLowering.lower(rewrite, lower(read, tools), tools.sizing());
        return tools.stages().toFiles(flow, RewriteLowering.files(rewrite, write), folder);
    }

    /** Samples a plan that only reads, filters and projects. All its columns are the key. */
    public KeyDistribution survey(PlanNode keys, int reducers) throws IOException {
        Tools tools = tools(keys);
        return KeyDistribution.of(tools.sampler(), lower(keys, tools), keys.schema(), reducers);
    }

    private Tools tools(PlanNode root) {
        boolean isQuery = root instanceof PlanNode.Query;
        Sizing sizing = new Sizing(machines, overrides, conf, precedents);
        Stages stages =
                new Stages(runId, stageCount, scratch, sizing, new Placing(machines, overrides, conf, isQuery), runner);
        return new Tools(sizing, new KeySampler(conf), stages, runner, isQuery ? new Cardinalities(conf) : null);
    }

    private Flow lower(PlanNode root, Tools tools) throws IOException {
        Cardinalities cardinalities = tools.cardinalities();
        PlanNode plan = cardinalities == null ? root : new Optimizer(cardinalities).optimize(root);
        return new PlanWalk(tools, overrides.strategy(), ColumnUses.of(plan)).lower(plan, List.of());
    }
}
