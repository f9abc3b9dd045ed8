package io.millrace.tuning.sort;

import org.apache.hadoop.util.Progressable;
import org.jspecify.annotations.Nullable;

/**
 * The records that are in memory. Each is a {@link Frame} behind a vint with its partition and kind:
 *
 * <pre>
 * plain      vint                     frame
 * head       vint  last  count  next  frame
 * follower   vint        count  next  frame without a key
 * </pre>
 *
 * While keys repeat, a key's first record is the head of a chain and the others follow it, so only heads and plain
 * records need sorting. A value that equals the chain's last only raises that one's count, except under a custom order,
 * where a record with other key bytes may tie with the two and belong between them. The table of heads can be dropped
 * at any time: a key's later records then sort after its chain, as they have higher addresses.
 *
 * <p>Under a {@link ByteFold} a value is folded into the chain's last. A follower starts only when the result would not
 * fit the value's class, or has another length, in which case it replaces the last.
 */
final class RecordStore {
    /** The end of a chain. No frame has this address. */
    static final int NONE = 0;

    private static final int PLAIN = 0;
    private static final int FOLLOWER = 1;
    private static final int HEAD = 2;
    private static final int KINDS = 3;
    private static final int[] LINK_BYTES = {0, 8, 12};

    // Offsets from the frame.
    private static final int NEXT = -4;
    private static final int COUNT = -8;
    private static final int LAST = -12;

    private static final int MOST_OVERHEAD_BYTES = Bytes.MAX_VINT_BYTES - LAST + Frame.MOST_HEADER_BYTES;

    private final Arena arena;
    private final KeyOrder order;
    private final @Nullable ByteFold fold;
    private final byte[] resized = new byte[ByteFold.MOST_VALUE_BYTES];
    private final Grouping grouping;
    private final int[] entriesByPartition;
    private final int[] hashes = new int[RecordBatch.MOST_RECORDS];
    private final int[] guesses = new int[RecordBatch.MOST_RECORDS];

    private @Nullable KeyTable table;
    private int entries;
    private int largestPartition;
    private int followers;
    private int longestKey;
    private long fileBytes;
    private long folded;

    @SuppressWarnings("UnusedVariable") // Keeps the compiler from dropping the reads.
    private int prefetched;

    RecordStore(KeyOrder order, @Nullable ByteFold fold, int partitions, long budgetBytes, Grouping grouping) {
        this.order = order;
        this.fold = fold;
        this.grouping = grouping;
        arena = new Arena(budgetBytes);
        entriesByPartition = new int[partitions];
    }

    boolean isEmpty() {
        return entries == 0;
    }

    /** The memory that it holds while it is sorted and read. */
    long bytes() {
        return arena.bytes() + sortBytes();
    }

    /** The entries, and scratch space for one partition, where {@link StoredRecords} also untangles chains. */
    private long sortBytes() {
        return Long.BYTES * ((long) entries + largestPartition + (order.isStandard() ? 0 : followers));
    }

    /** The most memory that it can hold from now on, if these records are its last. */
    long mostBytesWith(RecordBatch<?, ?> batch, int from, int to) {
        int records = to - from;
        long growth = arena.mostGrowth(batch.start(to) - batch.start(from) + records * MOST_OVERHEAD_BYTES);
        long tableBytes = table == null ? 0 : table.bytesToReserve(records);
        // The table is gone before the sort begins.
        return arena.bytes() + growth + Math.max(tableBytes, sortBytes() + 2L * Long.BYTES * records);
    }

    /** About the size of a file of all its records, uncombined. */
    long fileBytes() {
        return fileBytes;
    }

    /** How many records have become part of an earlier one. */
    long folded() {
        return folded;
    }

    void add(RecordBatch<?, ?> batch, int from, int to) {
        fileBytes += batch.start(to) - batch.start(from) + 2L * (to - from);
        if (grouping.isOn()) {
            if (table == null) {
                table = new KeyTable(arena);
            }
            grouping.lookedUp(to - from, addGrouped(table, batch, from, to));
        } else {
            table = null;
            grouping.bypassed(to - from);
            addPlain(batch, from, to);
        }
    }

    private void addPlain(RecordBatch<?, ?> batch, int from, int to) {
        byte[] bytes = batch.bytes();
        for (int i = from; i < to; i++) {
            appendEntry(PLAIN, batch, bytes, i);
        }
    }

    /** Returns how many of the keys were known. */
    private int addGrouped(KeyTable heads, RecordBatch<?, ?> batch, int from, int to) {
        byte[] bytes = batch.bytes();
        heads.reserve(to - from);
        hash(batch, bytes, from, to);
        heads.guess(hashes, guesses, from, to);
        int entriesBefore = entries;
        if (entries > 0) {
            prefetchGuesses(from, to);
        }

        if (fold == null) {
            chain(heads, batch, bytes, from, to);
        } else {
            fold(fold, heads, batch, bytes, from, to);
        }
        return to - from - (entries - entriesBefore);
    }

    private void chain(KeyTable heads, RecordBatch<?, ?> batch, byte[] bytes, int from, int to) {
        boolean countsRepeats = order.isStandard();
        for (int i = from; i < to; i++) {
            int start = batch.start(i);
            int keyLength = batch.valueStart(i) - start;
            int length = batch.start(i + 1) - start;
            if (!countsRepeats || !repeatHead(guesses[i], bytes, start, keyLength, length)) {
                lookUp(heads, batch, bytes, i);
            }
        }
    }

    private void fold(ByteFold by, KeyTable heads, RecordBatch<?, ?> batch, byte[] bytes, int from, int to) {
        for (int i = from; i < to; i++) {
            int start = batch.start(i);
            if (foldIntoHead(by, guesses[i], bytes, start, batch.valueStart(i) - start)) {
                folded++;
            } else {
                lookUp(heads, batch, bytes, i);
            }
        }
    }

    /** The short cut for a small record whose key has a head without followers. */
    private boolean foldIntoHead(ByteFold by, int head, byte[] bytes, int start, int keyLength) {
        if (head == NONE) {
            return false;
        }
        byte[] chunk = arena.chunkAt(head);
        int at = Arena.offset(head);
        // The first byte of a longer vint is negative.
        return chunk[at] == keyLength
                && chunk[at + 1] >= 0
                && next(chunk, at) == NONE
                && Bytes.equal(chunk, at + 2, bytes, start, keyLength)
                && by.foldInto(chunk, at + 2 + keyLength, bytes, start + keyLength);
    }

    private void prefetchGuesses(int from, int to) {
        int sum = 0;
        for (int i = from; i < to; i++) {
            byte[] chunk = arena.chunkAt(guesses[i]);
            int at = Arena.offset(guesses[i]);
            sum += chunk[Math.max(0, at + LAST)] + chunk[at + Bytes.SLACK];
        }
        prefetched = sum;
    }

    /** The short cut for a word count: a small record that equals a head without followers, key and value at once. */
    private boolean repeatHead(int head, byte[] bytes, int start, int keyLength, int length) {
        if (head == NONE || length > Byte.MAX_VALUE) {
            return false;
        }
        byte[] chunk = arena.chunkAt(head);
        int at = Arena.offset(head);
        return chunk[at] == keyLength
                && chunk[at + 1] == length - keyLength
                && next(chunk, at) == NONE
                && Bytes.equal(chunk, at + 2, bytes, start, length)
                && repeat(chunk, at);
    }

    private static boolean repeat(byte[] chunk, int at) {
        int count = count(chunk, at);
        if (count == Integer.MAX_VALUE) {
            return false;
        }
        Bytes.putInt(chunk, at + COUNT, count + 1);
        return true;
    }

    private void lookUp(KeyTable heads, RecordBatch<?, ?> batch, byte[] bytes, int record) {
        int start = batch.start(record);
        int valueStart = batch.valueStart(record);
        int found = heads.find(hashes[record], bytes, start, valueStart - start);
        if (found < 0) {
            heads.insert(found, hashes[record], appendEntry(HEAD, batch, bytes, record));
        } else {
            extendChain(found, bytes, valueStart, batch.start(record + 1) - valueStart);
        }
    }

    private void hash(RecordBatch<?, ?> batch, byte[] bytes, int from, int to) {
        for (int i = from; i < to; i++) {
            int start = batch.start(i);
            hashes[i] = KeyTable.hash(bytes, start, batch.valueStart(i) - start, batch.partition(i));
        }
    }

    private void extendChain(int head, byte[] bytes, int valueStart, int valueLength) {
        byte[] headChunk = arena.chunkAt(head);
        int last = Bytes.getInt(headChunk, Arena.offset(head) + LAST);
        byte[] chunk = arena.chunkAt(last);
        int at = Arena.offset(last);
        if (fold != null) {
            int partial = Frame.valueStart(chunk, at);
            if (fold.foldInto(chunk, partial, bytes, valueStart)) {
                folded++;
                return;
            }
            int length = fold.foldResized(chunk, partial, bytes, valueStart, resized);
            if (length > 0) {
                folded++;
                Bytes.putInt(chunk, at + COUNT, 0);
                follow(head, last, resized, 0, length);
                return;
            }
        } else if (order.isStandard()
                && Frame.valueLength(chunk, at) == valueLength
                && Bytes.equal(chunk, Frame.valueStart(chunk, at), bytes, valueStart, valueLength)
                && repeat(chunk, at)) {
            return;
        }
        follow(head, last, bytes, valueStart, valueLength);
    }

    private void follow(int head, int last, byte[] bytes, int valueStart, int valueLength) {
        int follower = append(FOLLOWER, 0, bytes, valueStart, 0, valueLength);
        Bytes.putInt(arena.chunkAt(last), Arena.offset(last) + NEXT, follower);
        Bytes.putInt(arena.chunkAt(head), Arena.offset(head) + LAST, follower);
        followers++;
    }

    private int appendEntry(int kind, RecordBatch<?, ?> batch, byte[] bytes, int record) {
        int partition = batch.partition(record);
        int start = batch.start(record);
        int keyLength = batch.valueStart(record) - start;
        entries++;
        largestPartition = Math.max(largestPartition, ++entriesByPartition[partition]);
        longestKey = Math.max(longestKey, keyLength);
        return append(kind, partition, bytes, start, keyLength, batch.start(record + 1) - start - keyLength);
    }

    private int append(int kind, int partition, byte[] bytes, int start, int keyLength, int valueLength) {
        int length = keyLength + valueLength;
        int reserved = arena.reserve(MOST_OVERHEAD_BYTES + length);
        byte[] chunk = arena.chunkAt(reserved);
        int at = Bytes.putVInt(chunk, Arena.offset(reserved), partition * KINDS + kind) + LINK_BYTES[kind];
        int address = reserved + at - Arena.offset(reserved);
        if (kind != PLAIN) {
            Bytes.putInt(chunk, at + COUNT, 1);
        }
        if (kind == HEAD) {
            Bytes.putInt(chunk, at + LAST, address);
        }
        int keyStart = Frame.putHeader(chunk, at, keyLength, valueLength);
        System.arraycopy(bytes, start, chunk, keyStart, length);
        arena.commit(keyStart + length);
        return address;
    }

    /** How many times a head's or follower's value was emitted in a row. */
    static int count(byte[] chunk, int at) {
        return Bytes.getInt(chunk, at + COUNT);
    }

    static int next(byte[] chunk, int at) {
        return Bytes.getInt(chunk, at + NEXT);
    }

    /** Ends the adding. Each partition is sorted as it is opened. */
    StoredRecords sorted(Progressable progress) {
        table = null;
        int[] starts = new int[entriesByPartition.length + 1];
        for (int partition = 0; partition < entriesByPartition.length; partition++) {
            starts[partition + 1] = starts[partition] + entriesByPartition[partition];
        }
        long[] all = new long[entries];
        int[] filled = starts.clone();
        for (int chunk = 0; chunk < arena.chunkCount(); chunk++) {
            listEntries(chunk, all, filled);
        }
        return new StoredRecords(arena, order, all, starts, new EntrySorter(arena, order, longestKey, progress));
    }

    private void listEntries(int chunk, long[] all, int[] filled) {
        byte[] bytes = arena.chunkAt(Arena.address(chunk, 0));
        for (int at = 0, end = arena.endOf(chunk); at < end; ) {
            int label = Bytes.getVInt(bytes, at);
            int kind = label % KINDS;
            at += Bytes.vintSize(bytes, at) + LINK_BYTES[kind];
            if (kind != FOLLOWER) {
                all[filled[label / KINDS]++] = Entry.of(Arena.address(chunk, at), kind == HEAD);
            }
            at = Frame.valueStart(bytes, at) + Frame.valueLength(bytes, at);
        }
    }
}
