package io.millrace.jobs.internal;

import io.millrace.core.ErrorCode;
import io.millrace.core.Metric;
import io.millrace.core.Metrics;
import io.millrace.core.MillraceException;
import io.millrace.core.RunRecord;
import io.millrace.jobs.stage.Shuffle;
import io.millrace.jobs.stage.StagePlan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Runs a stage's tasks on the driver's own cores, without Hadoop. */
public final class DriverStage {
    private final StagePlan plan;
    private final Configuration conf;
    private final Path outputFolder;
    private final List<TaskSummary> summaries = new ArrayList<>();
    private final Map<String, Long> counters = new TreeMap<>();

    private boolean interrupted;

    private interface Work {
        void run(RunningTask task, int index) throws IOException;
    }

    public DriverStage(StagePlan plan, Configuration conf, Path outputFolder) {
        this.plan = plan;
        this.conf = conf;
        this.outputFolder = outputFolder;
    }

    /** False if the maps shuffled more than {@code heldBytes}. No output has been written then. */
    public boolean run(List<StageSplit> splits, int threadCount, long heldBytes) {
        ExecutorService threads = Executors.newFixedThreadPool(threadCount);
        HeldShuffle held = new HeldShuffle(heldBytes);
        try (LocalStage local = LocalStage.open(plan)) {
            runAll(
                    threads,
                    local,
                    RunRecord.Phase.MAP,
                    splits.size(),
                    (task, map) -> task.runMap(splits.get(map), held.from(map), progress -> {}));
            if (held.overflowed() && !interrupted) {
                return false;
            }
            local.checkRunning();
            Shuffle shuffle = plan.shuffle();
            runAll(
                    threads,
                    local,
                    RunRecord.Phase.REDUCE,
                    shuffle == null ? 0 : shuffle.reducers(),
                    (task, reducer) -> task.runReduce(held.to(reducer)));
            local.checkRunning();
            return true;
        } finally {
            threads.shutdown();
        }
    }

    /** The tasks that finished: maps, then reducers, each in order. */
    public List<TaskSummary> summaries() {
        return List.copyOf(summaries);
    }

    public Map<String, Long> counters() {
        return counters;
    }

    /** Every task has ended before this returns, so none writes into a folder that is being removed. */
    private void runAll(ExecutorService threads, LocalStage local, RunRecord.Phase phase, int count, Work work) {
        List<Future<Optional<TaskSummary>>> tasks = IntStream.range(0, count)
                .mapToObj(index -> threads.submit(() -> runOne(local, phase, index, work)))
                .toList();
        for (int ended = 0; ended < count; ) {
            try {
                tasks.get(ended).get().ifPresent(summaries::add);
                ended++;
            } catch (ExecutionException failure) {
                local.stop(MillraceException.from(failure));
                ended++;
            } catch (InterruptedException stop) {
                interrupted = true;
                local.stop(new MillraceException(ErrorCode.INTERRUPTED, "The run was stopped, and published nothing."));
            }
        }
    }

    private Optional<TaskSummary> runOne(LocalStage local, RunRecord.Phase phase, int index, Work work) {
        try (RunningTask task = new RunningTask(plan, phase, index, conf, outputFolder, () -> {})) {
            task.progress();
            work.run(task, index);
            count(task.metrics());
            return Optional.of(task.summary());
        } catch (IOException | RuntimeException failure) {
            local.stop(MillraceException.from(failure));
            return Optional.empty();
        }
    }

    private synchronized void count(Metrics metrics) {
        for (Metric metric : Metric.values()) {
            if (metrics.get(metric) > 0) {
                counters.merge(metric.name(), metrics.get(metric), Long::sum);
            }
        }
    }
}
