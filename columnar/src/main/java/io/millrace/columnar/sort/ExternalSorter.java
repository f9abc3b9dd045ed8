package io.millrace.columnar.sort;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchBuffer;
import io.millrace.columnar.batch.BatchReader;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.shuffle.SpillSpace;
import io.millrace.columnar.type.DataType;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sorts any number of rows within a memory limit, by spilling sorted runs and merging them. */
public final class ExternalSorter {
    private static final int MAX_MERGED_RUNS = 64;

    private final List<DataType> types;
    private final List<SortKey> keys;
    private final long limitBytes;
    private final SpillSpace space;
    private final BatchBuffer buffer;
    private final Deque<SpillSpace.SpillFile> runs = new ArrayDeque<>();

    public ExternalSorter(List<DataType> types, List<SortKey> keys, long limitBytes, SpillSpace space) {
        this.types = List.copyOf(types);
        this.keys = List.copyOf(keys);
        this.limitBytes = limitBytes;
        this.space = space;
        this.buffer = new BatchBuffer(types);
    }

    /** The heap that sorting these rows takes at its peak. */
    public static long peakBytes(long rows, long rowBytes) {
        return 2 * rowBytes + rows * RowSorter.BYTES_PER_ROW;
    }

    public void add(Batch batch) throws IOException {
        buffer.add(batch);
        if (peakBytes(buffer.rows(), buffer.retainedBytes()) > limitBytes) {
            emitBuffer(newRun());
        }
    }

    /** Pushes all rows in order, without finishing the sink. */
    public void emit(BatchSink sink) throws IOException {
        if (runs.isEmpty()) {
            emitBuffer(sink);
            return;
        }
        emitBuffer(newRun());
        // A merge holds a batch of each run, and as much again while it sorts them.
        int fanIn = (int) Math.max(4, Math.min(MAX_MERGED_RUNS, limitBytes / (3L * Batch.TARGET_BYTES)));
        while (runs.size() > fanIn) {
            merge(fanIn, newRun());
        }
        merge(runs.size(), sink);
    }

    private BatchSink newRun() throws IOException {
        if (!runs.isEmpty()) {
            runs.getLast().finish();
        }
        SpillSpace.SpillFile run = space.create();
        runs.add(run);
        return run;
    }

    private void emitBuffer(BatchSink sink) throws IOException {
        Batch rows = buffer.drain(column -> column);
        RowSorter.emit(rows, RowSorter.order(keys, rows), rows.size(), sink);
    }

    /**
     * Merges the oldest runs a batch at a time. Nothing unread can come before the least of the current batches' last rows,
     * so all rows up to that one can be sorted and passed on.
     */
    private void merge(int count, BatchSink sink) throws IOException {
        RowOrder order = new RowOrder(keys);
        List<Head> heads = new ArrayList<>();
        for (int run = 0; run < count; run++) {
            heads.add(new Head(runs.remove()));
        }
        while (advance(heads)) {
            Batch least = Collections.min(
                            heads, (a, b) -> order.compare(a.batch, a.batch.size() - 1, b.batch, b.batch.size() - 1))
                    .batch;
            BatchBuffer ready = new BatchBuffer(types);
            for (Head head : heads) {
                int end = order.firstAfter(head.batch, head.next, head.batch.size(), least, least.size() - 1, false);
                if (end > head.next) {
                    ready.add(head.batch.slice(head.next, end));
                    head.next = end;
                }
            }
            Batch rows = ready.drain(column -> column);
            RowSorter.emit(rows, RowSorter.order(keys, rows), rows.size(), sink);
        }
    }

    /** Gives each run a batch with unread rows, drops the runs that have none, and tells whether any is left. */
    private static boolean advance(List<Head> heads) throws IOException {
        for (Iterator<Head> remaining = heads.iterator(); remaining.hasNext(); ) {
            Head head = remaining.next();
            Batch batch = head.next < head.batch.size() ? head.batch : head.read();
            if (batch == null) {
                head.run.delete();
                remaining.remove();
            }
        }
        return !heads.isEmpty();
    }

    private static final class Head {
        final SpillSpace.SpillFile run;
        final BatchReader reader;
        Batch batch = new Batch(0, List.of());
        int next;

        Head(SpillSpace.SpillFile run) throws IOException {
            this.run = run;
            this.reader = run.open();
        }

        @Nullable
        Batch read() throws IOException {
            Batch read = reader.next();
            if (read != null) {
                batch = read;
                next = 0;
            }
            return read;
        }
    }
}
