package io.millrace.jobs.internal;

import io.millrace.columnar.shuffle.SpillFolders;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.io.IOException;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** The only map of a job that runs within its application master. It runs the stage's own tasks on threads. */
public final class WholeStageMapper extends Mapper<NullWritable, NullWritable, NullWritable, NullWritable> {
    @Override
    public void run(Context context) throws IOException {
        WholeStageSplit split = (WholeStageSplit) context.getInputSplit();
        HadoopTask.run(context, (plan, reports) -> {
            ThreadedStage tasks = new ThreadedStage(
                    plan,
                    split.splits(),
                    context.getConfiguration(),
                    SpillFolders.of(context.getConfiguration()),
                    FileOutputFormat.getWorkOutputPath(context),
                    context,
                    done -> split.reportProgress(done, context));
            try {
                if (!tasks.run(split.threads(), split.room())) {
                    throw new MillraceException(
                            ErrorCode.OUT_OF_MEMORY, "The stage shuffles more than its application master can hold.");
                }
            } finally {
                // After a reducer's error, the driver needs the maps' bounds to tell whether the data is to blame.
                for (TaskSummary summary : tasks.summaries()) {
                    reports.succeeded(summary);
                }
            }
            tasks.counters().forEach((name, amount) -> HadoopTask.count(context, name, amount));
            commit(context);
        });
    }

    /**
     * Hadoop would ask the master for leave, and sleep a second whenever the question overtakes its own announcement. No
     * other attempt can exist, and with the first algorithm nothing shows before the master commits the job.
     */
    private static void commit(Context context) throws IOException {
        if (context.getOutputCommitter() instanceof FileOutputCommitter committer) {
            committer.commitTask(context);
        }
    }
}
