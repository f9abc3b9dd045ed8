package io.millrace.combiners.window;

import java.util.Map;
import java.util.TreeMap;

/**
 * A changing multiset of longs, of which only those around a cursor are held, up to a number of different ones. Of the
 * others it knows how many are less than the cursor.
 */
final class Band {
    /** An entry of the map, its boxed key and its count. */
    static final int BYTES_PER_ITEM = 96;

    private final long mostHeld;
    private final TreeMap<Long, long[]> counts = new TreeMap<>();

    /** Every item from the least to the greatest is held. */
    private long least = Long.MIN_VALUE;

    private long greatest = Long.MAX_VALUE;
    private long cursor;
    private long size;
    private long sizeBelow;
    private long heldBelow;

    Band(long mostHeld, long cursor) {
        this.mostHeld = mostHeld;
        this.cursor = cursor;
    }

    long size() {
        return size;
    }

    long cursor() {
        return cursor;
    }

    /** How many items are less than the cursor. */
    long sizeBelow() {
        return sizeBelow;
    }

    void add(long item) {
        size++;
        sizeBelow += item < cursor ? 1 : 0;
        if (item < least || item > greatest || counts.computeIfAbsent(item, first -> new long[1])[0]++ > 0) {
            return;
        }
        heldBelow += item < cursor ? 1 : 0;
        if (counts.size() <= mostHeld) {
            return;
        }
        if (heldBelow > mostHeld / 2) {
            least = counts.pollFirstEntry().getKey() + 1;
            heldBelow--;
        } else {
            greatest = counts.pollLastEntry().getKey() - 1;
        }
    }

    void remove(long item) {
        size--;
        sizeBelow -= item < cursor ? 1 : 0;
        long[] count = counts.get(item);
        if (count != null && --count[0] == 0) {
            counts.remove(item);
            heldBelow -= item < cursor ? 1 : 0;
        }
    }

    /** Moves the cursor to the item with this place in order, from 0. False if it had to stop at the last that is held. */
    boolean seek(long rank) {
        while (sizeBelow > rank) {
            Map.Entry<Long, long[]> lower = counts.lowerEntry(cursor);
            if (lower == null) {
                return false;
            }
            cursor = lower.getKey();
            sizeBelow -= lower.getValue()[0];
            heldBelow--;
        }
        for (long[] here = counts.get(cursor); here == null || sizeBelow + here[0] <= rank; ) {
            Map.Entry<Long, long[]> higher = counts.higherEntry(cursor);
            if (higher == null) {
                return false;
            }
            if (here != null) {
                sizeBelow += here[0];
                heldBelow++;
            }
            cursor = higher.getKey();
            here = higher.getValue();
        }
        return true;
    }
}
