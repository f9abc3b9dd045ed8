package io.millrace.jobs;

import io.millrace.core.ByteSize;
import io.millrace.core.Decision;
import io.millrace.formats.Scan;
import io.millrace.jobs.lower.Stage;
import io.millrace.jobs.lower.StageResult;
import io.millrace.jobs.lower.StageRunner;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.plan.Plans;
import java.io.IOException;
import java.util.List;

/** Tells the listener of a run that reads one tiny table. Joins and grouping sets never are, since they multiply rows. */
final class TinyRuns implements StageRunner {
    private static final long MOST_STORED_BYTES = 8 * ByteSize.MIB;

    /** A few stored bytes may stand for very many values. */
    private static final long MOST_VALUES = 1_000_000;

    private final StageRunner runner;
    private final int columns;
    private final RunListener listener;
    private volatile boolean judged;

    private TinyRuns(StageRunner runner, int columns, RunListener listener) {
        this.runner = runner;
        this.columns = columns;
        this.listener = listener;
    }

    static StageRunner watch(PlanNode plan, StageRunner runner, RunListener listener) {
        if (plan instanceof PlanNode.Read read) {
            return new TinyRuns(runner, Math.max(1, read.columns().size()), listener);
        }
        List<PlanNode> inputs = Plans.inputs(plan);
        return inputs.size() == 1 && !(plan instanceof PlanNode.Expand)
                ? watch(inputs.get(0), runner, listener)
                : runner;
    }

    @Override
    public StageResult run(Stage stage) throws IOException {
        if (!judged) {
            judged = true;
            if (stage.scans().size() == 1
                    && isTiny(stage.scans().values().iterator().next().scan())) {
                listener.foundTiny();
            }
        }
        return runner.run(stage);
    }

    private boolean isTiny(Scan scan) {
        return scan.storedBytes() <= MOST_STORED_BYTES && scan.rows() <= MOST_VALUES / columns;
    }

    @Override
    public void decided(Decision decision) {
        runner.decided(decision);
    }

    @Override
    public boolean isConcurrent() {
        return runner.isConcurrent();
    }
}
