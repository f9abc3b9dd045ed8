package io.millrace.tuning.sort;

import java.io.IOException;
import java.util.Arrays;

/**
 * Reads a {@link RecordStore} in key order, a partition at a time. The visible fields describe the current record, and
 * its bytes stay valid.
 */
final class StoredRecords {
    private static final int PREFETCH_ENTRIES = 32;
    private static final int CACHE_LINE_BYTES = 64;

    private final Arena arena;
    private final KeyOrder order;
    private final long[] entries;
    private final int[] partitionStarts;
    private final EntrySorter sorter;
    private final SortKey tieKey;
    private final SortKey laterKey;

    byte[] keyBytes = {};
    int keyStart;
    int keyLength;
    byte[] valueBytes = {};
    int valueStart;
    int valueLength;
    /** How many times in a row the record was emitted; 0 if a fold has replaced it. */
    int count;

    private int nextEntry;
    private int end;
    private int current;
    private int nextInChain = RecordStore.NONE;

    /** Records of tying keys in the order of emission: each one's address above that of the record with its key. */
    private long[] tie = {};

    private int nextInTie;
    private int tieEnd;

    @SuppressWarnings("UnusedVariable") // Keeps the compiler from dropping the reads.
    private int prefetched;

    StoredRecords(Arena arena, KeyOrder order, long[] entries, int[] partitionStarts, EntrySorter sorter) {
        this.arena = arena;
        this.order = order;
        this.entries = entries;
        this.partitionStarts = partitionStarts;
        this.sorter = sorter;
        tieKey = new SortKey(order);
        laterKey = new SortKey(order);
    }

    /** Sorts the partition, and returns whether it has records. Open each once. */
    boolean open(int partition) throws IOException {
        nextEntry = partitionStarts[partition];
        end = partitionStarts[partition + 1];
        nextInChain = RecordStore.NONE;
        nextInTie = tieEnd;
        sorter.sort(entries, nextEntry, end);
        return nextEntry < end;
    }

    boolean next() throws IOException {
        if (nextInChain != RecordStore.NONE) {
            readValue(nextInChain, true);
            return true;
        }
        if (nextInTie < tieEnd) {
            readTied();
            return true;
        }
        if (nextEntry == end) {
            return false;
        }
        if (nextEntry % PREFETCH_ENTRIES == 0) {
            prefetch();
        }
        long entry = entries[nextEntry++];
        readKey(Entry.address(entry));
        readValue(Entry.address(entry), Entry.isChained(entry));
        if (nextInChain != RecordStore.NONE && !order.isStandard()) {
            untangleTie();
        }
        return true;
    }

    /** Where the current record is, for {@link #returnTo}. Only under a standard order. */
    long position() {
        return (long) (nextEntry - 1) << Integer.SIZE | current;
    }

    void returnTo(long position) {
        nextEntry = (int) (position >>> Integer.SIZE);
        long entry = entries[nextEntry++];
        readKey(Entry.address(entry));
        readValue((int) position, Entry.isChained(entry));
    }

    private void readKey(int address) {
        byte[] chunk = arena.chunkAt(address);
        keyBytes = chunk;
        keyStart = Frame.keyStart(chunk, Arena.offset(address));
        keyLength = Frame.keyLength(chunk, Arena.offset(address));
    }

    private void readValue(int address, boolean chained) {
        byte[] chunk = arena.chunkAt(address);
        int at = Arena.offset(address);
        current = address;
        valueBytes = chunk;
        valueStart = Frame.valueStart(chunk, at);
        valueLength = Frame.valueLength(chunk, at);
        count = chained ? RecordStore.count(chunk, at) : 1;
        nextInChain = chained ? RecordStore.next(chunk, at) : RecordStore.NONE;
    }

    /** Sorted records lie anywhere in memory. Reading many at once overlaps the waits for them. */
    private void prefetch() {
        int sum = 0;
        for (int i = nextEntry, to = Math.min(end, nextEntry + PREFETCH_ENTRIES); i < to; i++) {
            byte[] chunk = arena.chunkAt(Entry.address(entries[i]));
            int at = Arena.offset(Entry.address(entries[i]));
            sum += chunk[at] + chunk[Math.min(at + CACHE_LINE_BYTES, chunk.length - 1)];
        }
        prefetched = sum;
    }

    /**
     * A custom order may hold keys with different bytes equal. If any tie with the chain just begun, their records were
     * emitted in between its records, and their addresses tell where.
     */
    private void untangleTie() throws IOException {
        int first = nextEntry - 1;
        tieKey.set(arena, entries[first]);
        for (; nextEntry < end; nextEntry++) {
            laterKey.set(arena, entries[nextEntry]);
            if (laterKey.compare(tieKey) != 0) {
                break;
            }
        }
        if (nextEntry - first == 1) {
            return;
        }
        tieEnd = 0;
        for (int i = first; i < nextEntry; i++) {
            for (int at = Entry.address(entries[i]); at != RecordStore.NONE; at = after(entries[i], at)) {
                tieEnd++;
            }
        }
        tie = new long[0];
        tie = sorter.scratch(tieEnd);
        for (int i = first, slot = 0; i < nextEntry; i++) {
            for (int at = Entry.address(entries[i]); at != RecordStore.NONE; at = after(entries[i], at)) {
                tie[slot++] = (long) at << Integer.SIZE | Entry.address(entries[i]);
            }
        }
        Arrays.sort(tie, 0, tieEnd);
        nextInTie = 0;
        readTied();
    }

    private int after(long entry, int address) {
        return Entry.isChained(entry)
                ? RecordStore.next(arena.chunkAt(address), Arena.offset(address))
                : RecordStore.NONE;
    }

    private void readTied() {
        long record = tie[nextInTie++];
        readKey((int) record);
        readValue((int) (record >>> Integer.SIZE), false);
    }
}
