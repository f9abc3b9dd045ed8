package io.millrace.columnar.sort;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchBuffer;
import io.millrace.columnar.batch.LongOrder;
import java.util.Arrays;
import java.util.List;

/**
 * Sends rows to buckets that hold successive ranges of an order. Rows equal to a bound may go to any bucket that it
 * borders, so they are dealt over those in turn, and a heavy tie is spread like any other rows.
 */
public final class RangeRouter {
    private final List<Integer> keyColumns;
    private final SortKey firstKey;
    private final RowOrder order;
    private final Batch bounds;
    private final long[] boundRanks;

    /** For each bound, the place after the last one of the same rank, and after the last one of the same key. */
    private final int[] rankEnds;

    private final int[] keyEnds;
    private final int[] nextTurn;

    /** {@code splitIndex} staggers the dealing, which otherwise depends on the rows' positions alone. */
    public RangeRouter(List<SortKey> keys, Batch bounds, int splitIndex) {
        List<SortKey> own = SortKey.overOwnColumns(keys);
        this.keyColumns = keys.stream().map(SortKey::column).toList();
        this.firstKey = own.get(0);
        this.order = new RowOrder(own);
        this.bounds = bounds;
        this.boundRanks = Ranks.prefixes(firstKey, bounds);
        rankEnds = new int[bounds.size()];
        keyEnds = new int[bounds.size()];
        nextTurn = new int[bounds.size()];
        for (int bound = bounds.size() - 1; bound >= 0; bound--) {
            boolean last = bound + 1 == bounds.size();
            rankEnds[bound] = !last && boundRanks[bound] == boundRanks[bound + 1] ? rankEnds[bound + 1] : bound + 1;
            keyEnds[bound] =
                    !last && order.compare(bounds, bound, bounds, bound + 1) == 0 ? keyEnds[bound + 1] : bound + 1;
            nextTurn[bound] = splitIndex % (keyEnds[bound] - bound + 1);
        }
    }

    /** The bounds between this many buckets of equal size, from a sample of the key columns. An empty sample gives none. */
    public static Batch bounds(List<SortKey> keys, List<Batch> sample, int buckets) {
        BatchBuffer buffer = new BatchBuffer(keys.stream().map(SortKey::type).toList());
        sample.forEach(buffer::add);
        Batch rows = buffer.drain(column -> column);
        int[] sorted = RowSorter.order(SortKey.overOwnColumns(keys), rows);
        int[] chosen = new int[sorted.length == 0 ? 0 : buckets - 1];
        Arrays.setAll(chosen, bound -> sorted[(int) ((bound + 1L) * sorted.length / buckets)]);
        return rows.gather(chosen, 0, chosen.length);
    }

    public int[] buckets(Batch batch) {
        return buckets(batch, true);
    }

    /** Without dealing: a row that equals a bound goes to the first bucket that it may, so equal rows stay together. */
    int[] firstBuckets(Batch batch) {
        return buckets(batch, false);
    }

    private int[] buckets(Batch batch, boolean deals) {
        int[] buckets = new int[batch.size()];
        if (boundRanks.length == 0) {
            return buckets;
        }
        Batch keys = batch.select(keyColumns);
        long[] ranks = Ranks.prefixes(firstKey, keys);
        for (int row = 0; row < buckets.length; row++) {
            int bucket = boundsBelow(ranks[row]);
            buckets[row] = bucket < boundRanks.length && boundRanks[bucket] == ranks[row]
                    ? breakTie(keys, row, bucket, deals)
                    : bucket;
        }
        return buckets;
    }

    /** A binary search whose steps do not branch. */
    private int boundsBelow(long rank) {
        int base = 0;
        for (int length = boundRanks.length; length > 1; length -= length / 2) {
            base += (int) (LongOrder.isLess(boundRanks[base + length / 2 - 1], rank) * (length / 2));
        }
        return base + (int) LongOrder.isLess(boundRanks[base], rank);
    }

    private int breakTie(Batch keys, int row, int firstTied, boolean deals) {
        int bound = order.firstAfter(bounds, firstTied, rankEnds[firstTied], keys, row, true);
        if (!deals || bound == rankEnds[firstTied] || order.compare(bounds, bound, keys, row) != 0) {
            return bound;
        }
        int turn = nextTurn[bound];
        nextTurn[bound] = bound + turn == keyEnds[bound] ? 0 : turn + 1;
        return bound + turn;
    }
}
