package io.millrace.tuning;

import io.millrace.tuning.merge.LocalShuffle;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.mapred.ShuffleConsumerPlugin;
import org.apache.hadoop.mapreduce.CryptoUtils;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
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

    /** The reason for which this job's reducers would use Hadoop's shuffle. A job that may run uber has none. */
    public static Optional<String> whyStock(JobConf job) {
        if (CryptoUtils.isEncryptedSpillEnabled(job)) {
            return Optional.of("the job encrypts its map output");
        }
        boolean local =
                job.get(MRConfig.FRAMEWORK_NAME, MRConfig.LOCAL_FRAMEWORK_NAME).equals(MRConfig.LOCAL_FRAMEWORK_NAME);
        return local || job.getBoolean(MRJobConfig.JOB_UBERTASK_ENABLE, false)
                ? Optional.empty()
                : Optional.of("reducers on a cluster fetch map output over the network");
    }

    @Override
    public void init(Context<K, V> context) {
        if (context.getLocalMapFiles() != null && !CryptoUtils.isEncryptedSpillEnabled(context.getJobConf())) {
            direct = new LocalShuffle<>(context);
        } else {
            stock.init(context);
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
