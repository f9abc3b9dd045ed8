package io.millrace.tuning;

import io.millrace.tuning.merge.LocalShuffle;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.mapred.ShuffleConsumerPlugin;
import org.apache.hadoop.mapreduce.CryptoUtils;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.task.reduce.Shuffle;
import org.jspecify.annotations.Nullable;

/**
 * A reduce side that merges map outputs straight from their files, where Hadoop's copies them to memory and back to disk
 * first. Name it in {@code mapreduce.job.reduce.shuffle.consumer.plugin.class}.
 *
 * <p>The files are within reach under the local runner and in an uber task. Any other reducer, and any job that encrypts
 * its map output, gets Hadoop's shuffle. Values of equal keys arrive in the order of the maps that emitted them.
 */
public final class MergeShuffle<K, V> implements ShuffleConsumerPlugin<K, V> {
    private final Shuffle<K, V> stock = new Shuffle<>();
    private @Nullable LocalShuffle<K, V> direct;

    /** The reason for which this job's reducers would be left wholly to Hadoop's shuffle. */
    public static Optional<String> whyStock(JobConf job) {
        return CryptoUtils.isEncryptedSpillEnabled(job)
                ? Optional.of("the job encrypts its map output")
                : Optional.empty();
    }

    @Override
    public void init(Context<K, V> context) {
        if (context.getLocalMapFiles() != null && !CryptoUtils.isEncryptedSpillEnabled(context.getJobConf())) {
            direct = new LocalShuffle<>(context);
        } else {
            leaveHeapToRetry(context.getJobConf(), context.getReduceId());
            stock.init(context);
        }
    }

    /** The attempt before may have died of the map output that was kept beside the reducer's own data. */
    static void leaveHeapToRetry(JobConf job, TaskAttemptID attempt) {
        if (attempt.getId() > 0) {
            job.setFloat(MRJobConfig.REDUCE_INPUT_BUFFER_PERCENT, 0);
        }
    }

    @Override
    public RawKeyValueIterator run() throws IOException, InterruptedException {
        return direct == null ? stock.run() : direct.run();
    }

    @Override
    public void close() {
        if (direct == null) {
            stock.close();
        } else {
            direct.close();
        }
    }
}
