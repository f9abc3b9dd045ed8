package io.millrace.tuning.sort;

import java.io.IOException;
import java.security.PrivilegedExceptionAction;
import org.apache.hadoop.mapred.MapOutputCollector;
import org.apache.hadoop.mapred.Task;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a task's records within the memory budget. A store that reaches the spill threshold goes to disk on another
 * thread, while a new one grows into what is left of the budget. Not thread-safe.
 */
final class Sorter {
    private final MapOutput<?, ?> output;
    private final Limits limits;
    private final HeapRoom heap;
    private final Task.TaskReporter reporter;
    private final Spills spills;
    private final Grouping grouping;

    private RecordStore store;
    private @Nullable Thread spiller;
    private long spillingBytes;
    /** Read only after joining the thread that wrote it. */
    private @Nullable Throwable spillFailure;

    Sorter(MapOutputCollector.Context context, MapOutput<?, ?> output) throws IOException, ClassNotFoundException {
        this.output = output;
        limits = Limits.of(context.getJobConf(), context.getMapTask().getTaskID());
        heap = new HeapRoom(limits.assuredBytes());
        reporter = context.getReporter();
        spills = new Spills(context, output, limits);
        grouping = new Grouping();
        store = newStore();
    }

    private RecordStore newStore() {
        return new RecordStore(output.order(), output.fold(), output.partitions(), limits.memoryBytes(), grouping);
    }

    void add(RecordBatch<?, ?> batch, int from, int to) throws IOException {
        if (to - from > 1 && batch.start(to) - batch.start(to - 1) > RecordBatch.FULL_BYTES) {
            add(batch, from, to - 1);
            add(batch, to - 1, to);
            return;
        }
        long needed = store.mostBytesWith(batch, from, to);
        if (needed > limits.spillBytes() && !store.isEmpty()) {
            startSpill();
            needed = store.mostBytesWith(batch, from, to);
        }
        if (needed > limits.memoryBytes() - spillingBytes) {
            awaitSpill();
        }
        if (!heap.allows(needed + spillingBytes)) {
            if (spiller == null && !store.isEmpty()) {
                startSpill();
                needed = store.mostBytesWith(batch, from, to);
            }
            awaitSpill();
        }
        if (needed > limits.memoryBytes()) {
            // The smallest budget holds any batch of small records, so this is one large record.
            spills.spillAlone(batch, from);
        } else {
            store.add(batch, from, to);
        }
    }

    private void startSpill() throws IOException {
        awaitSpill();
        RecordStore full = store;
        store = newStore();
        spillingBytes = full.bytes();
        UserGroupInformation user = UserGroupInformation.getCurrentUser();
        spiller = new Thread(() -> spillAs(user, full), "SpillThread");
        spiller.setDaemon(true);
        spiller.start();
    }

    private void awaitSpill() throws IOException {
        try {
            joinSpiller();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("Interrupted while waiting for a spill", e);
        }
        if (spillFailure != null) {
            throw new IOException("Spill failed", spillFailure);
        }
    }

    private void joinSpiller() throws InterruptedException {
        if (spiller != null) {
            spiller.join();
            spiller = null;
            spillingBytes = 0;
        }
    }

    /** Writes the task's output file. */
    void finish() throws IOException {
        awaitSpill();
        spills.finish(store);
        reporter.incrCounter(SortCounter.SORTED_TASKS, 1);
        if (grouping.hits() > 0) {
            reporter.incrCounter(SortCounter.GROUPED_RECORDS, grouping.hits());
        }
    }

    /** Frees the memory and any spills that remain. */
    void discard() {
        store = newStore();
        if (spiller != null) {
            spiller.interrupt();
        }
        try {
            joinSpiller();
            spills.deleteAll();
        } catch (InterruptedException e) {
            // The task is being killed, and its directory goes with it.
            Thread.currentThread().interrupt();
        }
    }

    /** Runs the combiner as the task's user, whom a new thread does not inherit on every Java version. */
    private void spillAs(UserGroupInformation user, RecordStore full) {
        try {
            user.doAs((PrivilegedExceptionAction<@Nullable Void>) () -> {
                spills.spill(full);
                return null;
            });
        } catch (Throwable e) {
            spillFailure = e;
        }
    }
}
