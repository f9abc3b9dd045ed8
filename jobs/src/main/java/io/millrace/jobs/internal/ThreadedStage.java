package io.millrace.jobs.internal;

import io.millrace.columnar.shuffle.SpillFolders;
import io.millrace.core.Attempt;
import io.millrace.core.Metrics;
import io.millrace.core.MillraceException;
import io.millrace.core.RunRecord;
import io.millrace.jobs.stage.StagePlan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.util.Progressable;

/** Runs all of a stage's tasks on threads of this JVM, which is the driver's or an application master's. */
public final class ThreadedStage {
    private static final long PROGRESS_MILLIS = 200;

    private final StagePlan plan;
    private final List<StageSplit> splits;
    private final Configuration conf;
    private final SpillFolders spills;
    private final Path outputFolder;
    private final Progressable heartbeat;
    private final DoubleConsumer progress;
    private final List<TaskSummary> summaries = new ArrayList<>();
    private final List<Attempt> attempts = new ArrayList<>();
    private final Map<String, Long> counters = new TreeMap<>();
    private final GcClock gc = new GcClock();

    /** For each map, and then each reducer. */
    private final double[] fractionsDone;

    private double reportedProgress;

    private interface Work {
        void run(RunningTask task, int index) throws IOException;
    }

    /**
     * @param heartbeat called by any task that is getting on
     * @param progress told on the calling thread whenever more of the stage is done
     */
    public ThreadedStage(
            StagePlan plan,
            List<StageSplit> splits,
            Configuration conf,
            SpillFolders spills,
            Path outputFolder,
            Progressable heartbeat,
            DoubleConsumer progress) {
        this.plan = plan;
        this.splits = splits;
        this.conf = conf;
        this.spills = spills;
        this.outputFolder = outputFolder;
        this.heartbeat = heartbeat;
        this.progress = progress;
        fractionsDone = new double[splits.size() + plan.reducers()];
    }

    /** False if the maps shuffled more than there is room for. No output has been written then. */
    public boolean run(int threadCount, ShuffleRoom room) throws IOException {
        ExecutorService threads = Executors.newFixedThreadPool(threadCount);
        try (LocalStage local = LocalStage.open(plan);
                HeldShuffle held = new HeldShuffle(room, spills)) {
            runAll(
                    threads,
                    local,
                    RunRecord.Phase.MAP,
                    splits.size(),
                    (task, map) -> task.runMap(splits.get(map), held.from(map), done -> advance(map, done)));
            if (held.overflowed()) {
                return false;
            }
            local.checkRunning();
            local.dropTables();
            counters.putAll(held.counters());
            runAll(
                    threads,
                    local,
                    RunRecord.Phase.REDUCE,
                    plan.reducers(),
                    (task, reducer) ->
                            task.runReduce(held.to(reducer, done -> advance(splits.size() + reducer, done))));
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

    /** Those that succeeded, in the same order. */
    public synchronized List<Attempt> attempts() {
        return attempts.stream()
                .sorted(Comparator.comparing(Attempt::type).thenComparingInt(Attempt::task))
                .toList();
    }

    public synchronized Map<String, Long> counters() {
        return Map.copyOf(counters);
    }

    /** Every task has ended before this returns, so none writes into a folder that is being removed. */
    private void runAll(ExecutorService threads, LocalStage local, RunRecord.Phase phase, int count, Work work) {
        List<Future<Optional<TaskSummary>>> tasks = IntStream.range(0, count)
                .mapToObj(index -> threads.submit(() -> runOne(local, phase, index, work)))
                .toList();
        boolean interrupted = false;
        for (int ended = 0; ended < count; ) {
            try {
                tasks.get(ended).get(PROGRESS_MILLIS, TimeUnit.MILLISECONDS).ifPresent(summaries::add);
                ended++;
            } catch (TimeoutException stillRunning) {
                gc.start();
                reportProgress(local);
            } catch (ExecutionException failure) {
                local.stop(MillraceException.from(failure));
                ended++;
            } catch (InterruptedException stop) {
                interrupted = true;
                local.stop(MillraceException.interrupted());
            }
        }
        if (interrupted) {
            throw MillraceException.interrupted();
        }
    }

    private Optional<TaskSummary> runOne(LocalStage local, RunRecord.Phase phase, int index, Work work) {
        long gcMillisBefore = gc.millis();
        try (RunningTask task = new RunningTask(plan, phase, index, conf, spills, outputFolder, heartbeat)) {
            task.progress();
            work.run(task, index);
            TaskSummary summary = task.summary();
            succeeded(summary, task.metrics(), gc.millis() - gcMillisBefore);
            return Optional.of(summary);
        } catch (IOException | RuntimeException failure) {
            local.stop(MillraceException.from(failure));
            return Optional.empty();
        }
    }

    private synchronized void succeeded(TaskSummary summary, Metrics metrics, long gcMillis) {
        metrics.forEachCounted((metric, amount) -> counters.merge(metric.name(), amount, Long::sum));
        attempts.add(summary.asAttempt(Map.of(TaskCounter.GC_TIME_MILLIS.name(), gcMillis)));
    }

    private synchronized void advance(int task, double fraction) {
        fractionsDone[task] = fraction;
    }

    /** Maps and reducers count for half each, as they do in a job. */
    private synchronized double fractionDone() {
        double maps = Arrays.stream(fractionsDone, 0, splits.size()).average().orElse(1);
        double reduced = Arrays.stream(fractionsDone, splits.size(), fractionsDone.length)
                .average()
                .orElse(maps);
        return (maps + reduced) / 2;
    }

    private void reportProgress(LocalStage local) {
        double done = fractionDone();
        if (done > reportedProgress) {
            reportedProgress = done;
            try {
                progress.accept(done);
            } catch (RuntimeException ofListener) {
                local.stop(MillraceException.from(ofListener));
            }
        }
    }
}
