package io.millrace.columnar.hash;

import io.millrace.columnar.batch.Columns;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Numbers distinct longs from zero, in the order of their arrival.
 *
 * <p>While the values lie close together, as most ids do, a slot is addressed by the value itself; otherwise by its
 * hash. Once nothing more is added, any number of threads may call {@link #find}.
 */
public final class LongIndex {
    private static final int DENSE_SLOTS_PER_VALUE = 5;
    private static final int ALWAYS_DENSE_RANGE = 4096;

    private final int expectedSize;
    private long[] values;
    private int size;
    private int reservedId = -1;
    private long min = Long.MAX_VALUE;
    private long max = Long.MIN_VALUE;

    /** An id plus one, or zero when empty. */
    private int[] slots = new int[0];

    private boolean dense = true;
    private long denseBase;
    private int hashShift;
    private @Nullable Presence presence;

    public LongIndex(int expectedSize) {
        this.expectedSize = expectedSize;
        this.values = new long[Math.max(expectedSize, 16)];
    }

    public int size() {
        return size;
    }

    /** The values by id. Entries below {@link #size()} never change. */
    public long[] values() {
        return values;
    }

    public long retainedBytes() {
        return 8L * values.length + 4L * slots.length;
    }

    /** Sets {@code ids[i]} to the id of {@code batch[i]} for the first {@code count} values, adding new ones. */
    public void add(long[] batch, int count, int[] ids) {
        guess(batch, count, ids);
        for (int i = 0; i < count; i++) {
            if (ids[i] < 0) {
                ids[i] = add(batch[i]);
            }
        }
    }

    /** As {@link #add(long[], int, int[])}, but an unknown value gets -1. */
    void find(long[] batch, int count, int[] ids) {
        if (dense) {
            guess(batch, count, ids);
            return;
        }
        int[] rows = new int[count];
        int candidates = presence().candidates(batch, count, rows);
        Arrays.fill(ids, 0, count, -1);
        int[] table = slots;
        for (int i = 0; i < candidates; i++) {
            ids[rows[i]] = table[home(batch[rows[i]])] - 1;
        }
        int collisions = 0;
        long[] known = values;
        for (int i = 0; i < candidates; i++) {
            int row = rows[i];
            rows[collisions] = row;
            collisions += ids[row] >= 0 && known[ids[row]] != batch[row] ? 1 : 0;
        }
        for (int i = 0; i < collisions; i++) {
            ids[rows[i]] = table[probe(batch[rows[i]])] - 1;
        }
    }

    private synchronized Presence presence() {
        if (presence == null) {
            presence = new Presence(values, size, min, max);
        }
        return presence;
    }

    int add(long value) {
        long slot = dense ? value - denseBase : probe(value);
        boolean addressable = slot >= 0 && slot < slots.length;
        if (addressable && slots[(int) slot] != 0) {
            return slots[(int) slot] - 1;
        }
        int id = append(value);
        presence = null;
        min = Math.min(min, value);
        max = Math.max(max, value);
        if (addressable && (dense || size <= Hashing.keyLimit(slots.length))) {
            slots[(int) slot] = id + 1;
        } else {
            rebuild();
        }
        return id;
    }

    /** The one id that no value has, for null. It counts towards the size from the first call. */
    int reservedId() {
        if (reservedId < 0) {
            reservedId = append(0);
        }
        return reservedId;
    }

    /** Looks at each value's first slot only. No load waits for another row's, so the cache misses overlap. */
    private void guess(long[] batch, int count, int[] ids) {
        int[] table = slots;
        if (dense) {
            long base = denseBase;
            for (int i = 0; i < count; i++) {
                long slot = batch[i] - base;
                ids[i] = slot >= 0 && slot < table.length ? table[(int) slot] - 1 : -1;
            }
            return;
        }
        for (int i = 0; i < count; i++) {
            ids[i] = table[home(batch[i])] - 1;
        }
        long[] known = values;
        for (int i = 0; i < count; i++) {
            int id = ids[i];
            ids[i] = known[Math.max(id, 0)] == batch[i] ? id : -1;
        }
    }

    private int home(long value) {
        return (int) (((value ^ value >>> 27) * Hashing.GOLDEN_RATIO) >>> hashShift);
    }

    /** The slot that holds the value, or the empty one where it belongs. */
    private int probe(long value) {
        int slot = home(value);
        while (slots[slot] != 0 && values[slots[slot] - 1] != value) {
            slot = (slot + 1) & (slots.length - 1);
        }
        return slot;
    }

    private int append(long value) {
        if (size == values.length) {
            values = Arrays.copyOf(values, Columns.checkLength(2L * size));
        }
        values[size] = value;
        return size++;
    }

    private void rebuild() {
        int planned = Math.max(size, expectedSize);
        long range = max - min;
        dense = range >= 0
                && range < Math.min(Math.max(ALWAYS_DENSE_RANGE, (long) DENSE_SLOTS_PER_VALUE * planned), 1 << 30);
        if (dense) {
            // Room on both sides makes the window grow geometrically. The base may wrap; differences stay right.
            int margin = (int) (range / 4) + 16;
            denseBase = min - margin;
            slots = new int[(int) range + 2 * margin];
        } else {
            slots = new int[Hashing.slotCount(planned)];
            hashShift = Long.numberOfLeadingZeros(slots.length) + 1;
        }
        for (int id = 0; id < size; id++) {
            if (id != reservedId) {
                slots[dense ? (int) (values[id] - denseBase) : probe(values[id])] = id + 1;
            }
        }
    }
}
