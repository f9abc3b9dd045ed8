package io.millrace.jobs.internal;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.block.BlockDecoder;
import io.millrace.columnar.shuffle.ShuffleKey;
import io.millrace.core.ByteSize;
import io.millrace.core.RunRecord;
import io.millrace.jobs.stage.Shuffle;
import io.millrace.jobs.stage.Step;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Reducer;

/** Works through its buckets one at a time, and pushes their results through the stage's last steps. */
public final class StageReducer extends Reducer<LongWritable, BytesWritable, NullWritable, NullWritable> {
    @Override
    public void run(Context context) throws IOException {
        HadoopTask.run(context, RunRecord.Phase.REDUCE, task -> {
            List<Step> steps = task.plan().reduceSteps();
            Shuffle shuffle = requireNonNull(task.plan().shuffle());
            BatchSink output = task.openOutput();
            boolean stepsHoldRows = !steps.stream().allMatch(Step.Stateless.class::isInstance);
            long limitBytes = task.budget().claim(stepsHoldRows ? 0.6 : 1, ByteSize.GIB);
            BatchSink results = Step.chain(steps, task, output);
            // A hot key can join for a long time without a row reaching the output.
            BatchSink watched = batch -> {
                task.progress();
                results.accept(batch);
            };

            BlockDecoder decoder = new BlockDecoder();
            boolean more = context.nextKeyValue();
            if (!more) {
                shuffle.reduceNothing(watched);
            }
            while (more) {
                int bucketNumber = ShuffleKey.bucket(context.getCurrentKey().get());
                Shuffle.Bucket bucket = shuffle.openBucket(bucketNumber, limitBytes, task.spillSpace(), watched);
                while (more && ShuffleKey.bucket(context.getCurrentKey().get()) == bucketNumber) {
                    Batch batch = task.received(
                            decoder.decode(context.getCurrentValue().getBytes()));
                    bucket.add(ShuffleKey.turn(context.getCurrentKey().get()), batch);
                    more = context.nextKeyValue();
                }
                bucket.end();
            }
            results.finish();
        });
    }
}
