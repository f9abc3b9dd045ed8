package io.millrace.jobs;

import io.millrace.columnar.shuffle.SpillFolders;
import io.millrace.core.ByteSize;
import io.millrace.core.ErrorCode;
import io.millrace.core.JobSetup;
import io.millrace.core.MillraceException;
import io.millrace.core.RunRecord;
import io.millrace.jobs.internal.TaskSummary;
import io.millrace.jobs.internal.ThreadedStage;
import io.millrace.jobs.lower.Machines;
import io.millrace.jobs.lower.Placement;
import io.millrace.jobs.lower.Stage;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;

/** Runs a stage on the driver's own threads, and keeps its record. */
final class DriverRunner {
    private final Configuration conf;
    private final Machines machines;
    private final RunListener listener;
    private final Consumer<RunRecord.Stage> records;

    DriverRunner(Configuration conf, Machines machines, RunListener listener, Consumer<RunRecord.Stage> records) {
        this.conf = conf;
        this.machines = machines;
        this.listener = listener;
        this.records = records;
    }

    /** Absent if the stage needs a job after all. */
    Optional<List<TaskSummary>> run(Stage stage) throws IOException {
        try (DriverSpills spills = new DriverSpills(conf, stage.plan().id())) {
            if (stage.placement().memory() != Placement.Memory.SMALL_SHARE
                    && machines.local()
                    && stage.reducers() > 0) {
                // Opening clears what killed runs left, which is worth its time beside a large stage.
                spills.open();
            }
            return runTasks(stage, spills);
        }
    }

    private Optional<List<TaskSummary>> runTasks(Stage stage, SpillFolders spills) throws IOException {
        long startNanos = System.nanoTime();
        JobSetup setup = machines.local() ? localSetup(stage) : null;
        ThreadedStage tasks = new ThreadedStage(
                stage.plan(),
                stage.splits(),
                conf,
                spills,
                stage.outputFolder(),
                () -> {},
                done -> listener.progress(stage.name(), done));
        listener.stageStarted(stage.name(), null, null);
        boolean hasOverflowed = false;
        try {
            hasOverflowed = !tasks.run(stage.threads(), stage.placement().shuffleRoom());
        } catch (MillraceException failure) {
            if (failure.code().kind() == ErrorCode.Kind.DATA) {
                ReadChecks.checkBounds(stage, tasks.summaries());
            }
            throw failure;
        } finally {
            if (!hasOverflowed) {
                records.accept(new RunRecord.Stage(
                        stage.name(),
                        RunRecord.Stage.DRIVER,
                        TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos),
                        tasks.counters(),
                        tasks.summaries().stream().map(TaskSummary::task).toList(),
                        tasks.attempts(),
                        setup));
            }
        }
        if (hasOverflowed) {
            return Optional.empty();
        }
        listener.progress(stage.name(), 1);
        return Optional.of(tasks.summaries());
    }

    /** What advice and learning need to know of a stage that runs in place of a local job. */
    private JobSetup localSetup(Stage stage) {
        String slots = Integer.toString(machines.slots());
        String heap = Long.toString(Runtime.getRuntime().maxMemory() / ByteSize.MIB);
        Map<String, String> settings = Map.of(
                JobSetup.LOCAL_HEAP_MB,
                heap,
                "mapreduce.local.map.tasks.maximum",
                slots,
                "mapreduce.local.reduce.tasks.maximum",
                slots);
        return new JobSetup(System.currentTimeMillis(), 0, settings, null).withSettings(stage.marks());
    }
}
