package io.millrace.jobs.internal;

import io.millrace.core.RunRecord;
import java.io.IOException;
import java.io.InterruptedIOException;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Reducer;
import org.jspecify.annotations.Nullable;

/** Works through its buckets one at a time, and pushes their results through the stage's last steps. */
public final class StageReducer extends Reducer<LongWritable, BytesWritable, NullWritable, NullWritable> {
    @Override
    public void run(Context context) throws IOException {
        HadoopTask.run(context, RunRecord.Phase.REDUCE, task -> task.runReduce(() -> next(context)));
    }

    private RunningTask.@Nullable Fetched next(Context context) throws IOException {
        try {
            return context.nextKeyValue()
                    ? new RunningTask.Fetched(
                            context.getCurrentKey().get(),
                            context.getCurrentValue().getBytes())
                    : null;
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while reading the shuffle");
        }
    }
}
