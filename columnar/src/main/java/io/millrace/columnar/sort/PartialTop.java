package io.millrace.columnar.sort;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchBuffer;
import io.millrace.columnar.batch.BatchSink;
import java.io.IOException;

/**
 * Drops rows before the shuffle that cannot be among their group's first, so that a hot group sends few. While that drops
 * little, rows pass through, and it is tried again at intervals.
 */
public final class PartialTop implements BatchSink {
    private static final int TRIAL_ROWS = 1 << 16;
    private static final int BYPASS_ROWS = 32 * TRIAL_ROWS;

    private final Top top;
    private final long limitBytes;
    private final BatchSink next;
    private final BatchBuffer buffer;
    private long rowsBeforeSelecting;
    private long rowsToBypass;

    public PartialTop(Top top, long limitBytes, BatchSink next) {
        this.top = top;
        this.limitBytes = limitBytes;
        this.next = next;
        this.buffer = new BatchBuffer(top.types());
        this.rowsBeforeSelecting = Math.max(TRIAL_ROWS, 4 * Math.min(top.limit(), Integer.MAX_VALUE / 8));
    }

    @Override
    public void accept(Batch batch) throws IOException {
        if (rowsToBypass > 0) {
            rowsToBypass -= batch.size();
            next.accept(batch);
            return;
        }
        buffer.add(batch);
        boolean full = top.peakBytes(buffer.rows(), buffer.retainedBytes()) > limitBytes;
        if (!full && buffer.rows() < rowsBeforeSelecting) {
            return;
        }
        Batch rows = buffer.drain(column -> column);
        int[] kept = new TopSelector(top, rows).rows();
        if (kept.length <= rows.size() / 2 && !full) {
            buffer.add(rows.gather(kept, 0, kept.length).compacted());
            rowsBeforeSelecting = Math.max(rowsBeforeSelecting, 4L * kept.length);
            return;
        }
        RowSorter.emit(rows, kept, kept.length, next);
        rowsToBypass = kept.length > 0.8 * rows.size() ? BYPASS_ROWS : 0;
    }

    @Override
    public void finish() throws IOException {
        Batch rows = buffer.drain(column -> column);
        int[] kept = new TopSelector(top, rows).rows();
        RowSorter.emit(rows, kept, kept.length, next);
        next.finish();
    }
}
