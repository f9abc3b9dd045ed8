package io.millrace.jobs.internal;

import io.millrace.core.Metric;
import io.millrace.core.RunRecord;
import io.millrace.jobs.stage.StagePlan;
import io.millrace.speculative.Speculation;
import java.io.IOException;
import java.io.InterruptedIOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskInputOutputContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.Progressable;

/** What surrounds a mapper's or reducer's work: its plan, its counters, and word to the driver of how it ended. */
final class HadoopTask {
    private static final String COUNTER_GROUP = "Millrace";

    interface Work {
        void run(RunningTask task) throws IOException, InterruptedException;
    }

    private HadoopTask() {}

    static void run(TaskInputOutputContext<?, ?, ?, ?> context, RunRecord.Phase phase, Work work) throws IOException {
        Configuration conf = context.getConfiguration();
        StagePlan plan = StageJob.plan(conf);
        TaskAttemptID attempt = context.getTaskAttemptID();
        TaskReports reports = TaskReports.of(plan, conf);
        // Hadoop's records are whole blocks here, and show nothing of a hot key that joins to many rows.
        Counter batches = Speculation.workSteps(context);
        Progressable afterBatch = () -> {
            batches.increment(1);
            context.progress();
        };
        try (RunningTask task = new RunningTask(
                plan,
                phase,
                attempt.getTaskID().getId(),
                conf,
                FileOutputFormat.getWorkOutputPath(context),
                afterBatch)) {
            task.progress();
            work.run(task);
            for (Metric metric : Metric.values()) {
                if (task.metrics().get(metric) > 0) {
                    context.getCounter(COUNTER_GROUP, metric.name())
                            .increment(task.metrics().get(metric));
                }
            }
            reports.succeeded(task.summary());
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the task was interrupted");
        } catch (IOException | RuntimeException | Error failure) {
            reports.failed(attempt.toString(), failure);
            throw failure;
        }
    }
}
