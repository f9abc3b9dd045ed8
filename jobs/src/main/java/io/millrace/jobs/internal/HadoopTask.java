package io.millrace.jobs.internal;

import io.millrace.columnar.shuffle.SpillFolders;
import io.millrace.core.RunRecord;
import io.millrace.jobs.stage.StagePlan;
import io.millrace.speculative.Speculation;
import java.io.IOException;
import java.io.InterruptedIOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.TaskInputOutputContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.Progressable;

/** What surrounds a mapper's or reducer's work: its plan, its counters, and word to the driver of how it ended. */
final class HadoopTask {
    private static final String COUNTER_GROUP = "Millrace";

    interface Work {
        void run(RunningTask task) throws IOException, InterruptedException;
    }

    interface ReportingWork {
        void run(StagePlan plan, TaskReports reports) throws IOException, InterruptedException;
    }

    private HadoopTask() {}

    /** For a task of Hadoop's that is one task of the stage. */
    static void run(TaskInputOutputContext<?, ?, ?, ?> context, RunRecord.Phase phase, Work work) throws IOException {
        // Hadoop's records are whole blocks here, and show nothing of a hot key that joins to many rows.
        Counter batches = Speculation.workSteps(context);
        Progressable afterBatch = () -> {
            batches.increment(1);
            context.progress();
        };
        run(context, (plan, reports) -> {
            try (RunningTask task = new RunningTask(
                    plan,
                    phase,
                    context.getTaskAttemptID().getTaskID().getId(),
                    context.getConfiguration(),
                    SpillFolders.of(context.getConfiguration()),
                    FileOutputFormat.getWorkOutputPath(context),
                    afterBatch)) {
                task.progress();
                work.run(task);
                task.metrics().forEachCounted((metric, amount) -> count(context, metric.name(), amount));
                reports.succeeded(task.summary());
            }
        });
    }

    static void run(TaskInputOutputContext<?, ?, ?, ?> context, ReportingWork work) throws IOException {
        Configuration conf = context.getConfiguration();
        StagePlan plan = StageJob.plan(conf);
        TaskReports reports = TaskReports.of(plan, conf);
        try {
            work.run(plan, reports);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the task was interrupted");
        } catch (IOException | RuntimeException | Error failure) {
            reports.failed(context.getTaskAttemptID().toString(), failure);
            throw failure;
        }
    }

    static void count(TaskInputOutputContext<?, ?, ?, ?> context, String counter, long amount) {
        context.getCounter(COUNTER_GROUP, counter).increment(amount);
    }
}
