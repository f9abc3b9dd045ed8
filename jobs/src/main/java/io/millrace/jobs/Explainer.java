package io.millrace.jobs;

import io.millrace.columnar.type.Schema;
import io.millrace.core.Decision;
import io.millrace.jobs.lower.Stage;
import io.millrace.jobs.lower.StageResult;
import io.millrace.jobs.lower.StageRunner;
import io.millrace.jobs.stage.Shuffle;
import io.millrace.jobs.stage.StagePlan;
import java.util.ArrayList;
import java.util.List;

/** Describes each stage instead of running it, and answers with the stage's estimates. */
final class Explainer implements StageRunner {
    private final JobTuning tuning;
    private final StringBuilder stages = new StringBuilder();
    private final List<Decision> decisions = new ArrayList<>();

    Explainer(JobTuning tuning) {
        this.tuning = tuning;
    }

    @Override
    public StageResult run(Stage stage) {
        stages.append(describe(stage));
        if (!stage.inDriver()) {
            tuning.choose(stage).decisions().forEach(decision -> decided(JobRunner.ofStage(stage, decision)));
        }
        return new StageResult(
                List.of(), (long) stage.output().rows(), (long) stage.output().bytes(), true);
    }

    @Override
    public void decided(Decision decision) {
        decisions.add(decision);
    }

    String text(Schema result) {
        StringBuilder text =
                new StringBuilder(stages).append("Result: ").append(result).append("\n\nDecisions\n");
        for (Decision decision : decisions) {
            text.append("  " + decision.setting() + " = " + decision.value() + ": " + decision.reason() + "\n");
        }
        return text.toString();
    }

    static String describe(Stage stage) {
        StagePlan plan = stage.plan();
        StringBuilder text = new StringBuilder();
        line(text, 0, "Stage " + stage.number() + ": " + stage.name() + where(stage));
        for (int input = 0; input < stage.sources().size(); input++) {
            line(text, 1, "map");
            line(text, 2, stage.sources().get(input));
            plan.mapSteps().get(input).forEach(step -> line(text, 2, step));
        }
        Shuffle shuffle = plan.shuffle();
        if (shuffle != null) {
            line(text, 1, "reduce (reducers: " + shuffle.reducers() + ", buckets: " + shuffle.bucketCount() + ")");
            line(text, 2, shuffle);
            plan.reduceSteps().forEach(step -> line(text, 2, step));
        }
        line(text, 2, plan.output());
        return text.toString();
    }

    private static String where(Stage stage) {
        return stage.inDriver() ? ", in the driver" : stage.inMaster() ? ", in its application master" : "";
    }

    private static void line(StringBuilder text, int depth, Object line) {
        text.append("  ".repeat(depth)).append(line).append('\n');
    }
}
