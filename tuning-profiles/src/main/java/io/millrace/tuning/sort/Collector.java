package io.millrace.tuning.sort;

import java.io.IOException;
import org.apache.hadoop.mapred.MapOutputCollector;
import org.apache.hadoop.mapred.Task;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.jspecify.annotations.Nullable;

/**
 * Takes a mapper's records, from any threads, and passes them to the sorter in batches.
 *
 * <p>Most mappers emit from one thread. The first thread to emit therefore fills a batch of its own, and locks only to
 * hand it over. Once a second thread appears, all share another batch under the lock.
 */
public final class Collector<K, V> implements MapOutputCollector<K, V> {
    private final MapOutput<K, V> output;
    private final Task.TaskReporter reporter;
    private final Counter recordCounter;
    private final Counter byteCounter;
    private final Sorter sorter;
    private final RecordBatch<K, V> own;
    private final RecordBatch<K, V> shared;

    /**
     * Written under the lock and read without. A former owner that reads it late adds a few more records to its batch,
     * and whoever takes the lock next passes them on.
     */
    private @Nullable Thread owner;

    private boolean claimed;
    private int ownPassedOn;
    private boolean ended;
    private @Nullable Throwable failure;

    public Collector(Context context) throws IOException, ClassNotFoundException {
        output = MapOutput.of(context.getJobConf());
        reporter = context.getReporter();
        recordCounter = reporter.getCounter(TaskCounter.MAP_OUTPUT_RECORDS);
        byteCounter = reporter.getCounter(TaskCounter.MAP_OUTPUT_BYTES);
        sorter = new Sorter(context, output);
        own = new RecordBatch<>(output);
        shared = new RecordBatch<>(output);
    }

    @Override
    public void init(Context context) {
        throw new IllegalStateException("The constructor has initialised this collector");
    }

    @Override
    public void collect(K key, V value, int partition) throws IOException {
        // A slow mapper may have no other way to show that it is alive.
        reporter.progress();
        output.checkClasses(key, value, "map");
        if (partition < 0 || partition >= output.partitions()) {
            throw new IOException("Illegal partition for " + key + " (" + partition + ")");
        }
        if (Thread.currentThread() != owner) {
            collectUnderLock(key, value, partition);
        } else if (own.add(key, value, partition)) {
            emptyOwn();
        }
    }

    private synchronized void collectUnderLock(K key, V value, int partition) throws IOException {
        requireOpen();
        if (!claimed) {
            claimed = true;
            owner = Thread.currentThread();
            if (own.add(key, value, partition)) {
                emptyOwn();
            }
            return;
        }
        owner = null;
        passOnOwn();
        if (shared.add(key, value, partition)) {
            emptyShared();
        }
    }

    private synchronized void emptyOwn() throws IOException {
        requireOpen();
        passOnOwn();
        own.clear();
        ownPassedOn = 0;
    }

    private void passOnOwn() throws IOException {
        int size = own.size();
        if (ownPassedOn < size) {
            emptyShared();
            passOn(own, ownPassedOn, size);
            ownPassedOn = size;
        }
    }

    private void emptyShared() throws IOException {
        if (shared.size() > 0) {
            passOn(shared, 0, shared.size());
            shared.clear();
        }
    }

    private void passOn(RecordBatch<K, V> batch, int from, int to) throws IOException {
        try {
            sorter.add(batch, from, to);
        } catch (IOException | RuntimeException | Error e) {
            // Records are lost, so the task must fail even if the mapper swallows this.
            failure = e;
            owner = null;
            throw e;
        }
        recordCounter.increment(to - from);
        byteCounter.increment(batch.start(to) - batch.start(from));
    }

    private void requireOpen() throws IOException {
        if (failure != null) {
            throw new IOException("Spill failed", failure);
        }
        if (ended) {
            throw new IOException("The map's output is already closed");
        }
    }

    /** Hadoop calls this again after it has thrown. */
    @Override
    public synchronized void flush() throws IOException {
        if (ended && failure == null) {
            return;
        }
        try {
            requireOpen();
            passOnOwn();
            emptyShared();
            sorter.finish();
        } catch (IOException | RuntimeException | Error e) {
            failure = failure == null ? e : failure;
            throw e;
        } finally {
            close();
        }
    }

    @Override
    public synchronized void close() {
        ended = true;
        owner = null;
        sorter.discard();
    }
}
