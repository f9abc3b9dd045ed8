package io.millrace.jobs.internal;

import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.block.BlockSink;
import io.millrace.columnar.shuffle.BucketWriter;
import io.millrace.core.ByteSize;
import io.millrace.core.RunRecord;
import io.millrace.jobs.stage.Shuffle;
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
        HadoopTask.run(context, RunRecord.Phase.MAP, task -> {
            Shuffle shuffle = task.plan().shuffle();
            BatchSink last = shuffle == null ? task.openOutput() : task.counted(router(shuffle, split, task, context));
            task.map(split, last, progress -> {
                split.setProgress(progress);
                reportProgress(context);
            });
        });
    }

    /** Asking for a record is a mapper's only way to make Hadoop read its progress. */
    private void reportProgress(Context context) {
        try {
            context.nextKeyValue();
        } catch (IOException | InterruptedException impossible) {
            throw new IllegalStateException("StageInputFormat reads nothing", impossible);
        }
    }

    private BatchSink router(Shuffle shuffle, StageSplit split, RunningTask task, Context context) {
        LongWritable key = new LongWritable();
        BlockSink blocks = (bucket, block, length) -> {
            key.set(shuffle.key(bucket, split.input()));
            try {
                context.write(key, new BytesWritable(block, length));
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("interrupted while writing map output");
            }
        };
        long limitBytes = task.budget().claim(0.4, 192 * ByteSize.MIB);
        return shuffle.openRouter(
                split.input(),
                split.index(),
                types -> new BucketWriter(types, shuffle.bucketCount(), limitBytes, blocks),
                task.metrics());
    }
}
