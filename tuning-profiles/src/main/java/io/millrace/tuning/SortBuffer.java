package io.millrace.tuning;

import static java.util.Objects.requireNonNull;

import io.millrace.tuning.sort.Collector;
import io.millrace.tuning.sort.SortCounter;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapOutputCollector;
import org.apache.hadoop.mapred.MapTask;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.util.HeapSort;
import org.apache.hadoop.util.QuickSort;
import org.jspecify.annotations.Nullable;

/**
 * A faster buffer for map output. Name it in {@code mapreduce.job.map.output.collector.class}.
 *
 * <p>It leaves the files and counters that Hadoop's buffer does. Records with equal keys keep the order in which they
 * were emitted. Its memory grows with need, up to {@code mapreduce.task.io.sort.mb}.
 */
public final class SortBuffer<K, V> implements MapOutputCollector<K, V> {
    /** Beyond this many megabytes the buffer grows only while the heap has room, and never in a repeated attempt. */
    public static final String ASSURED_MB = "millrace.sort.assured-mb";

    /** The most that Hadoop allows for {@code mapreduce.task.io.sort.mb}. */
    public static final int MOST_MEGABYTES = 2047;

    private @Nullable MapOutputCollector<K, V> delegate;

    /** Why this job's tasks would use Hadoop's buffer after all. */
    public static Optional<String> whyStock(JobConf job) {
        if (job.getBoolean(
                MRJobConfig.MR_ENCRYPTED_INTERMEDIATE_DATA, MRJobConfig.DEFAULT_MR_ENCRYPTED_INTERMEDIATE_DATA)) {
            return Optional.of("spills are encrypted (" + MRJobConfig.MR_ENCRYPTED_INTERMEDIATE_DATA + ")");
        }
        String sorter = job.getTrimmed(MRJobConfig.MAP_SORT_CLASS, QuickSort.class.getName());
        if (!sorter.equals(QuickSort.class.getName()) && !sorter.equals(HeapSort.class.getName())) {
            return Optional.of("the job has its own sorter, " + sorter + " (" + MRJobConfig.MAP_SORT_CLASS + ")");
        }
        return Optional.empty();
    }

    @Override
    public void init(Context context) throws IOException, ClassNotFoundException {
        if (whyStock(context.getJobConf()).isPresent()) {
            MapOutputCollector<K, V> stock = new MapTask.MapOutputBuffer<>();
            stock.init(context);
            context.getReporter().incrCounter(SortCounter.STOCK_TASKS, 1);
            delegate = stock;
        } else {
            delegate = new Collector<>(context);
        }
    }

    @Override
    public void collect(K key, V value, int partition) throws IOException, InterruptedException {
        requireNonNull(delegate).collect(key, value, partition);
    }

    @Override
    public void flush() throws IOException, InterruptedException, ClassNotFoundException {
        requireNonNull(delegate).flush();
    }

    @Override
    public void close() throws IOException, InterruptedException {
        requireNonNull(delegate).close();
    }
}
