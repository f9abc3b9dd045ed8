package io.millrace.combiners.window;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.sort.RowOrder;
import io.millrace.columnar.sort.SortKey;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds where each row's frame starts, or the position after its end, on one tape. */
final class FrameEdge {
    /** Beyond any partition, and small enough to add to a position. */
    private static final long FAR = 1L << 61;

    private final WindowFrame.Bound bound;
    private final boolean isEnd;
    private final List<SortKey> order;
    private final Tape tape;
    private final Tape.Cursor<Batch> keys;
    private long position;
    private int keyPage;
    private @Nullable Batch previousLimits;

    private FrameEdge(WindowFrame.Bound bound, boolean isEnd, List<SortKey> order, Tape tape) {
        this.bound = bound;
        this.isEnd = isEnd;
        this.order = order;
        this.tape = tape;
        this.keys = tape.cursor(page -> page.select(List.of(order.get(0).column())));
    }

    static FrameEdge start(WindowFrame frame, List<SortKey> order, Tape tape) {
        return new FrameEdge(frame.start(), false, order, tape);
    }

    static FrameEdge end(WindowFrame frame, List<SortKey> order, Tape tape) {
        return new FrameEdge(frame.end(), true, order, tape);
    }

    static long limited(long offset) {
        return Math.max(-FAR, Math.min(FAR, offset));
    }

    /** Within the row's partition. A frame that ends before it starts is empty. */
    long[] positions(Page page) throws IOException {
        if (bound instanceof WindowFrame.Rows rows) {
            long shifted = page.first() + limited(rows.offset()) + (isEnd ? 1 : 0);
            return page.each(
                    row -> Math.max(page.partitionStart()[row], Math.min(page.partitionEnd()[row], shifted + row)));
        }
        if (bound instanceof WindowFrame.Value value) {
            return search(page, page.rows().select(List.of(value.column())));
        }
        if (bound instanceof WindowFrame.Peers) {
            return isEnd ? page.peersEnd() : page.peersStart();
        }
        return isEnd ? page.partitionEnd() : page.partitionStart();
    }

    /** Limits nearly always advance with the rows. Adding months to a timestamp near a month's end takes one back. */
    private long[] search(Page page, Batch limits) throws IOException {
        RowOrder keyOrder = new RowOrder(SortKey.overOwnColumns(order));
        long[] positions = new long[page.size()];
        for (int row = 0; row < positions.length; row++) {
            Batch before = row > 0 ? limits : previousLimits;
            long partitionStart = page.partitionStart()[row];
            position = Math.max(position, partitionStart);
            if (before != null && keyOrder.compare(before, (row > 0 ? row : before.size()) - 1, limits, row) > 0) {
                while (position > partitionStart && !isBeforeEdge(keyOrder, position - 1, limits, row)) {
                    position--;
                }
            }
            while (position < page.partitionEnd()[row] && isBeforeEdge(keyOrder, position, limits, row)) {
                position++;
            }
            positions[row] = position;
        }
        previousLimits = limits;
        return positions;
    }

    private boolean isBeforeEdge(RowOrder keyOrder, long at, Batch limits, int row) throws IOException {
        keyPage = tape.pageOf(at, keyPage);
        return keyOrder.compare(keys.page(keyPage), (int) (at - tape.start(keyPage)), limits, row) < (isEnd ? 1 : 0);
    }
}
