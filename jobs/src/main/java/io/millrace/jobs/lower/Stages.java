package io.millrace.jobs.lower;

import io.millrace.core.ByteSize;
import io.millrace.core.Decision;
import io.millrace.formats.Split;
import io.millrace.jobs.internal.StageSplit;
import io.millrace.jobs.stage.Output;
import io.millrace.jobs.stage.StagePlan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.jspecify.annotations.Nullable;

/** Closes flows into numbered stages, and hands each to the runner. Threads may share it. */
final class Stages {
    private final String runId;
    private final Path scratch;
    private final Sizing sizing;
    private final Placing placing;
    private final StageRunner runner;
    private final AtomicInteger count;

    /** {@code count} is that of the run's stages so far. */
    Stages(String runId, AtomicInteger count, Path scratch, Sizing sizing, Placing placing, StageRunner runner) {
        this.runId = runId;
        this.count = count;
        this.scratch = scratch;
        this.sizing = sizing;
        this.placing = placing;
        this.runner = runner;
    }

    /** A flow of the same rows that is on the map side, which may take a stage. */
    Flow onMapSide(Flow flow) throws IOException {
        return flow.shuffle() == null ? flow : stored(flow);
    }

    /** Runs the flow into block files, unless it only reads such, and starts another that reads them. */
    Flow stored(Flow flow) throws IOException {
        return toBlocks(flow, false);
    }

    /** As {@link #stored}, for rows that another stage will hold in memory: the driver scans them if it can. */
    Flow collected(Flow flow) throws IOException {
        return toBlocks(flow, placing.canScan(flow));
    }

    /** Stores as many of the flows as it takes for the broadcast tables of the others to fit one stage. */
    List<Flow> withinBroadcastLimit(List<Flow> flows) throws IOException {
        List<Flow> fitting = new ArrayList<>();
        for (Flow flow : flows) {
            long held = Flow.broadcastBytes(fitting);
            boolean fits =
                    held == 0 || flow.broadcastBytes() == 0 || held + flow.broadcastBytes() <= sizing.broadcastLimit();
            fitting.add(fits ? flow : stored(flow));
        }
        return fitting;
    }

    Flow toBlocks(Flow flow, boolean inDriver) throws IOException {
        if (flow.result().isPresent()) {
            return flow;
        }
        Source.OfStage blocks = run(flow, new Output.Blocks(), null, inDriver);
        return Flow.reading(
                blocks, flow.estimate().withRows((double) blocks.result().rows()));
    }

    StageResult toFiles(Flow flow, Output.Files files, Path folder) throws IOException {
        return run(flow, files, folder, false).result();
    }

    /** Without a folder, the output goes to the stage's own. */
    private Source.OfStage run(Flow flow, Output output, @Nullable Path outputFolder, boolean scanInDriver)
            throws IOException {
        int number = count.incrementAndGet();
        Path folder = new Path(scratch, "stage-" + number);
        Optional<Sizing.Choice> container = sizing.largerContainer(flow);
        Placement placement = placing.place(flow, scanInDriver, container.isPresent(), outputFolder);
        long most = placement.memory() == Placement.Memory.SMALL_SHARE
                ? Placing.smallBudget(flow, placement)
                : Long.MAX_VALUE;
        Sizing sized = container
                .map(larger -> sizing.withReduceContainer(larger.value()))
                .orElse(sizing);
        StagePlan plan = new StagePlan(
                runId + "-" + number,
                folder.toUri(),
                flow.inputs().stream().map(Flow.Input::steps).toList(),
                flow.inputs().stream().map(Flow.Input::side).toList(),
                flow.shuffle(),
                flow.reduceSteps(),
                output,
                Math.min(most, sizing.mapBudget(flow)),
                Math.min(most, sized.reduceBudget(flow)));
        Flow.Exchange exchange = flow.exchange();
        if (exchange != null) {
            sizing.precedent(List.of(flow))
                    .map(Precedent::decision)
                    .ifPresent(known -> decide(number, known.setting(), known.value(), known.reason()));
            decide(number, "reducers", Integer.toString(exchange.shuffle().reducers()), exchange.reason());
        }
        List<StageSplit> splits = splits(number, flow, placement);
        if (!placement.inDriver()) {
            String budgets = ByteSize.format(plan.mapBudgetBytes()) + " a map"
                    + (exchange == null ? "" : ", " + ByteSize.format(plan.reduceBudgetBytes()) + " a reducer");
            decide(
                    number,
                    "memory",
                    budgets,
                    "what operators may hold beside Hadoop's buffers and any broadcast table");
        }
        List<Decision> tuning =
                new ArrayList<>(exchange == null ? List.of() : sized.shuffleTuning(flow, splits.size()));
        container.ifPresent(larger ->
                tuning.add(new Decision(MRJobConfig.REDUCE_MEMORY_MB, Long.toString(larger.value()), larger.reason())));
        return new Source.OfStage(
                number,
                runner.run(new Stage(
                        number,
                        flow.name().isEmpty() ? "copy" : flow.name(),
                        plan,
                        flow.inputs().stream()
                                .map(input -> input.source().describe())
                                .toList(),
                        scans(flow),
                        splits,
                        outputFolder == null ? new Path(folder, "blocks") : outputFolder,
                        placement,
                        tuning,
                        flow.estimate(),
                        exchange == null ? null : exchange.keys(),
                        Precedents.marks(flow))),
                Precedents.lineage(flow));
    }

    private static Map<Integer, Stage.TableScan> scans(Flow flow) {
        Map<Integer, Stage.TableScan> scans = new TreeMap<>();
        for (int input = 0; input < flow.inputs().size(); input++) {
            if (flow.inputs().get(input).source() instanceof Source.OfTable table) {
                scans.put(
                        input,
                        new Stage.TableScan(table.read().table(), table.scan(), table.isFiltered(), table.uses()));
            }
        }
        return scans;
    }

    private void decide(int stage, String setting, String value, String reason) {
        runner.decided(new Decision("stage-" + stage + "." + setting, value, reason));
    }

    private List<StageSplit> splits(int number, Flow flow, Placement placement) throws IOException {
        List<StageSplit> splits = new ArrayList<>();
        Map<Integer, Integer> splitsOfSide = new HashMap<>();
        String reason = "";
        for (int input = 0; input < flow.inputs().size(); input++) {
            Source source = flow.inputs().get(input).source();
            Sizing.Choice size = sizing.splitBytes(flow, source, placement);
            reason = size.reason();
            for (Split split : source.splits(size.value())) {
                int index = splitsOfSide.merge(flow.inputs().get(input).side(), 1, Integer::sum) - 1;
                splits.add(new StageSplit(input, index, split));
            }
        }
        if (splits.isEmpty()) {
            // Hadoop does not run a job's reducers reliably without any map.
            splits.add(new StageSplit());
        }
        decide(number, "maps", Integer.toString(splits.size()), reason);
        return splits;
    }
}
