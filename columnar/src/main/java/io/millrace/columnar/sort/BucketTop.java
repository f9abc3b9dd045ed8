package io.millrace.columnar.sort;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchBuffer;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.shuffle.SpillSpace;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the first rows of each group in one bucket. Whenever memory is full it keeps only the rows that could still be
 * first; if even those are too many, it sorts by group on disk and cuts each group short.
 */
public final class BucketTop {
    private final Top top;
    private final long limitBytes;
    private final SpillSpace space;
    private final BatchBuffer buffer;
    private final List<SortKey> groupKeys;
    private @Nullable ExternalSorter sorter;

    public BucketTop(Top top, long limitBytes, SpillSpace space) {
        this.top = top;
        this.limitBytes = limitBytes;
        this.space = space;
        this.buffer = new BatchBuffer(top.types());
        this.groupKeys = top.groupColumns().stream()
                .map(column -> SortKey.ascending(column, top.types().get(column)))
                .toList();
    }

    public void add(Batch batch) throws IOException {
        if (sorter != null) {
            sorter.add(batch);
            return;
        }
        buffer.add(batch);
        if (top.peakBytes(buffer.rows(), buffer.retainedBytes()) <= limitBytes) {
            return;
        }
        Batch rows = buffer.drain(column -> column);
        int[] kept = new TopSelector(top, rows).rows();
        Batch survivors = rows.gather(kept, 0, kept.length).compacted();
        if (top.peakBytes(survivors.size(), survivors.retainedBytes()) <= limitBytes / 2) {
            buffer.add(survivors);
        } else {
            sorter = new ExternalSorter(
                    top.types(),
                    Stream.concat(groupKeys.stream(), top.keys().stream()).toList(),
                    limitBytes,
                    space);
            sorter.add(survivors);
        }
    }

    /** Pushes each group's rows together and in order, without finishing the sink. */
    public void emit(BatchSink sink) throws IOException {
        if (sorter != null) {
            sorter.emit(new GroupCutter(sink));
            return;
        }
        if (top.limit() == 1) {
            emitSingleRows(sink);
            return;
        }
        Batch rows = buffer.drain(column -> column);
        int[] kept = new TopSelector(top, rows).sortedRows(top.keys());
        RowSorter.emit(rows, kept, kept.length, sink);
    }

    /** Groups of one row need no order, so their rows are taken from the batches as they lie, and no others are moved. */
    private void emitSingleRows(BatchSink sink) throws IOException {
        Top deciding = top.overDecidingColumns();
        List<Integer> columns = top.decidingColumns();
        BatchBuffer keys = new BatchBuffer(deciding.types());
        buffer.batches().forEach(batch -> keys.add(batch.select(columns)));
        boolean[] isKept = new TopSelector(deciding, keys.drain(column -> column)).isChosen();
        BatchBuffer ready = new BatchBuffer(top.types());
        int firstRow = 0;
        for (Batch batch : buffer.batches()) {
            ready.add(keptRows(batch, isKept, firstRow));
            firstRow += batch.size();
            boolean isFull = ready.rows() >= Batch.TARGET_ROWS / 2 || ready.retainedBytes() >= Batch.TARGET_BYTES / 2;
            if (ready.rows() > 0 && (isFull || firstRow == isKept.length)) {
                sink.accept(ready.drain(column -> column));
            }
        }
        buffer.clear();
    }

    private static Batch keptRows(Batch batch, boolean[] isKept, int firstRow) {
        int[] kept = new int[batch.size()];
        int count = 0;
        for (int row = 0; row < kept.length; row++) {
            kept[count] = row;
            count += isKept[firstRow + row] ? 1 : 0;
        }
        return batch.gather(kept, 0, count);
    }

    /** Passes on the first rows of each run of equal group keys. */
    private final class GroupCutter implements BatchSink {
        private final RowOrder groupOrder = new RowOrder(groupKeys);
        private final BatchSink next;
        private @Nullable Batch previous;
        private long rowsInGroup;

        GroupCutter(BatchSink next) {
            this.next = next;
        }

        @Override
        public void accept(Batch batch) throws IOException {
            int[] kept = new int[batch.size()];
            int count = 0;
            for (int row = 0; row < batch.size(); row++) {
                boolean sameGroup = row > 0
                        ? groupOrder.compare(batch, row - 1, batch, row) == 0
                        : previous != null && groupOrder.compare(previous, previous.size() - 1, batch, 0) == 0;
                rowsInGroup = sameGroup ? rowsInGroup + 1 : 1;
                if (rowsInGroup <= top.limit()) {
                    kept[count++] = row;
                }
            }
            previous = batch;
            RowSorter.emit(batch, kept, count, next);
        }
    }
}
