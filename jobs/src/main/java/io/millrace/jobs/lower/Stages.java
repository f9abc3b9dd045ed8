package io.millrace.jobs.lower;

import io.millrace.core.ByteSize;
import io.millrace.core.Decision;
import io.millrace.formats.Split;
import io.millrace.jobs.internal.StageSplit;
import io.millrace.jobs.stage.Output;
import io.millrace.jobs.stage.StagePlan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Closes flows into numbered stages, and hands each to the runner. */
final class Stages {
    private final String runId;
    private final Path scratch;
    private final Sizing sizing;
    private final StageRunner runner;
    private int count;

    Stages(String runId, Path scratch, Sizing sizing, StageRunner runner) {
        this.runId = runId;
        this.scratch = scratch;
        this.sizing = sizing;
        this.runner = runner;
    }

    /** Runs the flow into block files. */
    StageResult toBlocks(Flow flow, boolean inDriver) throws IOException {
        return run(flow, new Output.Blocks(), null, inDriver);
    }

    /** A flow of the same rows that is on the map side, which may take a stage. */
    Flow onMapSide(Flow flow) throws IOException {
        return flow.shuffle() == null ? flow : stored(flow);
    }

    /** Runs the flow, and starts another that reads its result. */
    Flow stored(Flow flow) throws IOException {
        return readBack(flow, toBlocks(flow, false));
    }

    /** A flow that reads the blocks which the last stage made of this one. */
    Flow readBack(Flow flow, StageResult result) {
        return Flow.reading(new Source.OfStage(count, result), flow.estimate().withRows((double) result.rows()));
    }

    /** Without a folder, the output goes to the stage's own. */
    StageResult run(Flow flow, Output output, @Nullable Path outputFolder, boolean inDriver) throws IOException {
        Path folder = new Path(scratch, "stage-" + (count + 1));
        StagePlan plan = new StagePlan(
                runId + "-" + (count + 1),
                folder.toUri(),
                flow.inputs().stream().map(Flow.Input::steps).toList(),
                flow.shuffle(),
                flow.reduceSteps(),
                output,
                sizing.mapBudget(flow),
                sizing.reduceBudget());
        List<StageSplit> splits = splits(flow, inDriver);
        if (!inDriver) {
            String budgets = ByteSize.format(plan.mapBudgetBytes()) + " a map"
                    + (flow.shuffle() == null ? "" : ", " + ByteSize.format(plan.reduceBudgetBytes()) + " a reducer");
            decide("memory", budgets, "what operators may hold beside Hadoop's buffers and any broadcast table");
        }
        return runner.run(new Stage(
                ++count,
                flow.name().isEmpty() ? "copy" : flow.name(),
                plan,
                flow.inputs().stream().map(input -> input.source().describe()).toList(),
                splits,
                outputFolder == null ? new Path(folder, "blocks") : outputFolder,
                inDriver,
                flow.shuffle() == null ? List.of() : sizing.shuffleTuning(flow, splits.size()),
                flow.estimate()));
    }

    /** Records a decision about the stage that is being lowered. */
    void decide(String setting, String value, String reason) {
        runner.decided(new Decision("stage-" + (count + 1) + "." + setting, value, reason));
    }

    private List<StageSplit> splits(Flow flow, boolean inDriver) throws IOException {
        List<StageSplit> splits = new ArrayList<>();
        String reason = "";
        for (int input = 0; input < flow.inputs().size(); input++) {
            Source source = flow.inputs().get(input).source();
            Sizing.Choice size = sizing.splitBytes(flow, source.storedBytes(), inDriver);
            reason = size.reason();
            int index = 0;
            for (Split split : source.splits(size.value())) {
                splits.add(new StageSplit(input, index++, split));
            }
        }
        if (splits.isEmpty()) {
            // Hadoop does not run a job's reducers reliably without any map.
            splits.add(new StageSplit());
        }
        decide("maps", Integer.toString(splits.size()), reason);
        return splits;
    }
}
