package io.millrace.jobs.lower;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.hash.KeyTable;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Schema;
import io.millrace.combiners.Aggregation;
import io.millrace.core.Decision;
import io.millrace.formats.FileCodec;
import io.millrace.formats.Scan;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.stage.AggregateShuffle;
import io.millrace.jobs.stage.Output;
import io.millrace.jobs.stage.Step;
import io.millrace.skewjoin.KeySample;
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
    private final Sizing sizing;
    private final Stages stages;
    private final KeySampler sampler;
    private final JoinLowering joins;
    private final StageRunner runner;

    /** Nothing is written to {@code scratch} except by the runner. */
    public Lowering(
            Configuration conf,
            Machines machines,
            Overrides overrides,
            String runId,
            Path scratch,
            StageRunner runner) {
        this.sizing = new Sizing(machines, overrides, conf);
        this.stages = new Stages(runId, scratch, sizing, runner);
        this.sampler = new KeySampler(conf);
        this.joins = new JoinLowering(overrides.strategy(), machines, sizing, sampler, stages, runner);
        this.runner = runner;
    }

    public StageResult toParquet(PlanNode root, FileCodec codec, Path folder) throws IOException {
        return stages.run(lower(root), new Output.Parquet(root.schema(), codec), folder, false);
    }

    public StageResult toBlocks(PlanNode root) throws IOException {
        return stages.toBlocks(lower(root), false);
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
        if (node instanceof PlanNode.Join join) {
            return joins.lower(join, stages.onMapSide(lower(join.left())), stages.onMapSide(lower(join.right())));
        }
        return aggregate((PlanNode.Aggregate) node);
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

    private Flow aggregate(PlanNode.Aggregate node) throws IOException {
        Flow input = lower(node.input());
        Schema schema = node.input().schema();
        List<Expr.ColumnRef> keys = node.keys().stream()
                .map(key -> new Expr.ColumnRef(
                        key, schema.field(key).name(), schema.field(key).type()))
                .toList();
        Aggregation.Spec spec = new Aggregation.Spec(keys, node.calls());
        Aggregation aggregation = new Aggregation(spec);
        int bytesPerKey = KeyTable.bytesPerKey(aggregation.keyTypes());
        runner.decided(new Decision("aggregate.partial", "on while keys repeat", aggregation.describeAlgebra()));

        Estimate everyRow = new Estimate(
                input.estimate().rows(),
                aggregation.stateTypes().stream().map(Estimate::guessBytes).toList());
        Estimate states = keys.isEmpty() ? everyRow.withRows(1) : everyRow;
        if (sizing.isReducerCountInDoubt(states.bytes()) && KeySampler.canSample(input)) {
            states = states.withRows(rowsLeftByCombining(sampler.sample(input, node.keys()), aggregation.keyTypes()));
        }
        Flow partial = stages.onMapSide(input.then(new Step.PartialAggregate(spec), states));

        Sizing.Choice choice = keys.isEmpty()
                ? new Sizing.Choice(1, "there is one group")
                : sizing.reducers(partial.estimate().bytes());
        stages.decide("reducers", Long.toString(choice.value()), choice.reason());
        int reducers = (int) choice.value();
        double tableBytes = partial.estimate().bytes() + partial.estimate().rows() * bytesPerKey;
        int buckets = keys.isEmpty() ? 1 : reducers * sizing.bucketsPerReducer(tableBytes, reducers);
        Estimate result = new Estimate(
                partial.estimate().rows(),
                node.schema().types().stream().map(Estimate::guessBytes).toList());
        return Flow.shuffling(List.of(partial), new AggregateShuffle(spec, reducers, buckets), result)
                .named("aggregate");
    }

    /** The share of a sample's rows whose key was new bounds the share that a map, which sees far more, passes on. */
    private static double rowsLeftByCombining(KeySample sample, List<DataType> keyTypes) {
        KeyTable distinct = new KeyTable(keyTypes, 0);
        sample.keys().forEach(distinct::add);
        return distinct.size() * sample.rowsPerSampledRow();
    }
}
