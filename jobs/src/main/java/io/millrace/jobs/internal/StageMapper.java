package io.millrace.jobs.internal;

import io.millrace.core.RunRecord;
import io.millrace.speculative.Speculation;
import java.io.IOException;
import java.io.InterruptedIOException;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

/** Pushes a split through its input's steps, into the shuffle or the output. */
public final class StageMapper extends Mapper<NullWritable, NullWritable, LongWritable, BytesWritable> {
    @Override
    public void run(Context context) throws IOException {
        StageSplit split = (StageSplit) context.getInputSplit();
        // Each input has its own format and steps, and so its own speed.
        Speculation.joinPeers(context, "input " + split.input());
        HadoopTask.run(
                context,
                RunRecord.Phase.MAP,
                task -> task.runMap(split, output(context), done -> split.reportProgress(done, context)));
    }

    private RunningTask.MapOutput output(Context context) {
        LongWritable key = new LongWritable();
        return (shuffleKey, block, length) -> {
            key.set(shuffleKey);
            try {
                context.write(key, new BytesWritable(block, length));
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("interrupted while writing map output");
            }
        };
    }
}
