package io.millrace.columnar.hash;

import io.millrace.columnar.batch.Bytes;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Columns;
import java.util.Arrays;

/**
 * Numbers distinct byte strings from zero, in the order of their arrival, and keeps a copy of each. Once nothing more
 * is added, any number of threads may call {@link #find}.
 */
public final class BytesIndex {
    /** An index of up to this many values stays in the processor's cache. */
    private static final int CACHED_VALUES = 8192;

    private byte[] bytes = new byte[256];
    private int[] offsets;
    private int[] hashes;
    private int size;
    private int reservedId = -1;

    /** An id plus one, or zero when empty. */
    private int[] slots;

    public BytesIndex(int expectedSize) {
        hashes = new int[Math.max(expectedSize, 16)];
        offsets = new int[hashes.length + 1];
        slots = new int[Hashing.slotCount(expectedSize)];
    }

    int size() {
        return size;
    }

    /** The values so far, by id. */
    public BytesColumn values() {
        return new BytesColumn(size, bytes, offsets, null);
    }

    public long retainedBytes() {
        return bytes.length + 4L * offsets.length + 4L * hashes.length + 4L * slots.length;
    }

    /** Sets {@code ids[i]} to the id of each row's value, adding new ones. Null flags are ignored. */
    public void add(BytesColumn column, int[] ids) {
        int[] starts = column.offsets();
        int[] hashOfRow = guess(column, ids);
        for (int row = 0; row < hashOfRow.length; row++) {
            if (ids[row] < 0) {
                ids[row] = add(column.bytes(), starts[row], starts[row + 1], hashOfRow[row]);
            }
        }
    }

    /** As {@link #add(BytesColumn, int[])}, but an unknown value gets -1. */
    void find(BytesColumn column, int[] ids) {
        int[] starts = column.offsets();
        int[] hashOfRow = guess(column, ids);
        for (int row = 0; row < hashOfRow.length; row++) {
            if (ids[row] < 0) {
                ids[row] = slots[probe(column.bytes(), starts[row], starts[row + 1], hashOfRow[row])] - 1;
            }
        }
    }

    public int add(byte[] source, int from, int to) {
        return add(source, from, to, (int) Hashing.ofBytes(source, from, to));
    }

    /** The id of one value, or -1. */
    public int find(byte[] source, int from, int to) {
        return slots[probe(source, from, to, (int) Hashing.ofBytes(source, from, to))] - 1;
    }

    /** The one id that no value has, for null. It counts towards the size from the first call. */
    int reservedId() {
        if (reservedId < 0) {
            reservedId = append(bytes, 0, 0, 0);
        }
        return reservedId;
    }

    /**
     * Gives the id of most known values and -1 for the rest, and returns the rows' hashes. A lookup is
     * a chain of loads, so each link is a loop of its own, in which the cache misses of different rows overlap.
     */
    private int[] guess(BytesColumn column, int[] ids) {
        int count = column.size();
        int[] starts = column.offsets();
        byte[] source = column.bytes();
        int[] hashOfRow = new int[count];
        for (int row = 0; row < count; row++) {
            hashOfRow[row] = (int) Hashing.ofBytes(source, starts[row], starts[row + 1]);
        }
        int mask = slots.length - 1;
        for (int row = 0; row < count; row++) {
            ids[row] = slots[hashOfRow[row] & mask] - 1;
        }
        if (size > CACHED_VALUES) {
            followCollisions(hashOfRow, ids);
            compareFirstBytes(column, ids);
        }
        for (int row = 0; row < count; row++) {
            int id = ids[row];
            ids[row] = id >= 0 && holds(id, source, starts[row], starts[row + 1] - starts[row]) ? id : -1;
        }
        return hashOfRow;
    }

    /** Moves each guess on to the first value with the row's hash, or to -1. Each round takes one step for every row. */
    private void followCollisions(int[] hashOfRow, int[] ids) {
        int mask = slots.length - 1;
        int[] open = Columns.range(0, hashOfRow.length);
        for (int step = 1, count = open.length; count > 0; step++) {
            int collided = 0;
            for (int i = 0; i < count; i++) {
                int row = open[i];
                int difference = hashes[Math.max(ids[row], 0)] ^ hashOfRow[row];
                open[collided] = row;
                collided += ((difference | -difference) & ~ids[row]) >>> 31;
            }
            count = collided;
            for (int i = 0; i < count; i++) {
                ids[open[i]] = slots[(hashOfRow[open[i]] + step) & mask] - 1;
            }
        }
    }

    /** Rules guesses out by their first byte, without a branch on it. What that is for is to fetch their bytes. */
    private void compareFirstBytes(BytesColumn column, int[] ids) {
        int[] firstByteAt = new int[column.size()];
        for (int row = 0; row < firstByteAt.length; row++) {
            firstByteAt[row] = Math.min(offsets[Math.max(ids[row], 0)], bytes.length - 1);
        }
        int[] starts = column.offsets();
        byte[] source = column.bytes();
        for (int row = 0; row < firstByteAt.length; row++) {
            if (starts[row] < starts[row + 1]) {
                ids[row] |= -((bytes[firstByteAt[row]] ^ source[starts[row]]) & 0xFF) >> 31;
            }
        }
    }

    private int add(byte[] source, int from, int to, int hash) {
        int slot = probe(source, from, to, hash);
        if (slots[slot] != 0) {
            return slots[slot] - 1;
        }
        int id = append(source, from, to, hash);
        slots[slot] = id + 1;
        if (size > Hashing.keyLimit(slots.length)) {
            rebuild();
        }
        return id;
    }

    /** The slot that holds the value, or the empty one where it belongs. */
    private int probe(byte[] source, int from, int to, int hash) {
        int mask = slots.length - 1;
        for (int slot = hash & mask; ; slot = (slot + 1) & mask) {
            int id = slots[slot] - 1;
            if (id < 0 || (hashes[id] == hash && holds(id, source, from, to - from))) {
                return slot;
            }
        }
    }

    private boolean holds(int id, byte[] source, int from, int length) {
        int start = offsets[id];
        if (offsets[id + 1] - start != length) {
            return false;
        }
        int done = 0;
        for (; length - done > Long.BYTES; done += Long.BYTES) {
            if (Bytes.getLong(bytes, start + done) != Bytes.getLong(source, from + done)) {
                return false;
            }
        }
        return Bytes.shortWord(bytes, start + done, length - done)
                == Bytes.shortWord(source, from + done, length - done);
    }

    private int append(byte[] source, int from, int to, int hash) {
        if (size == hashes.length) {
            hashes = Arrays.copyOf(hashes, Columns.checkLength(2L * size));
            offsets = Arrays.copyOf(offsets, hashes.length + 1);
        }
        int start = offsets[size];
        long end = (long) start + to - from;
        if (end > bytes.length) {
            bytes = Arrays.copyOf(bytes, Columns.checkLength(end + end / 2));
        }
        Bytes.append(source, from, bytes, start, to - from);
        offsets[size + 1] = (int) end;
        hashes[size] = hash;
        return size++;
    }

    private void rebuild() {
        slots = new int[Hashing.slotCount(size)];
        int mask = slots.length - 1;
        for (int id = 0; id < size; id++) {
            if (id != reservedId) {
                int slot = hashes[id] & mask;
                while (slots[slot] != 0) {
                    slot = (slot + 1) & mask;
                }
                slots[slot] = id + 1;
            }
        }
    }
}
