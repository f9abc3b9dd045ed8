package io.millrace.tuning.sort;

import java.io.IOException;
import java.util.Arrays;

/**
 * A stable sort for Hadoop's own key orders. It tags each entry with four bytes of its key, sorts by the tags without
 * looking at the keys, and goes on to the next four bytes only where entries tie.
 */
final class RadixSort {
    private static final int INSERTION_ENTRIES = 40;
    private static final int BUCKETS = 1 << Byte.SIZE;
    /** Keys that part from each other one by one would recurse as deep as they are long. */
    private static final int DEEPEST_LEVEL = 24;

    private final Arena arena;
    private final KeyOrder order;
    private final ComparisonSort comparisons;
    private final int[] counts = new int[Integer.BYTES * BUCKETS];

    RadixSort(Arena arena, KeyOrder order, ComparisonSort comparisons) {
        this.arena = arena;
        this.order = order;
        this.comparisons = comparisons;
    }

    void sort(long[] entries, int from, int to, long[] scratch) throws IOException {
        if (order.isString()) {
            sortStrings(entries, from, to, scratch, 0, 0);
            return;
        }
        boolean wide = tagNumbers(entries, from, to, Integer.SIZE);
        sortByTag(entries, from, to, scratch);
        for (int start = from, end; wide && start < to; start = end) {
            end = endOfTie(entries, start, to);
            if (end - start > 1) {
                tagNumbers(entries, start, end, 0);
                sortByTag(entries, start, end, scratch);
            }
        }
    }

    /** Returns whether the prefixes' low halves differ. */
    private boolean tagNumbers(long[] entries, int from, int to, int shift) {
        int anyOnes = 0;
        int allOnes = -1;
        for (int i = from; i < to; i++) {
            byte[] chunk = arena.chunkAt(Entry.address(entries[i]));
            int at = Arena.offset(Entry.address(entries[i]));
            long prefix = order.prefix(chunk, Frame.keyStart(chunk, at), Frame.keyLength(chunk, at));
            anyOnes |= (int) prefix;
            allOnes &= (int) prefix;
            entries[i] = Entry.withTag(entries[i], (int) (prefix >>> shift));
        }
        return anyOnes != allOnes;
    }

    /** The strings agree in their first {@code depth} bytes, and none is shorter. */
    private void sortStrings(long[] entries, int from, int to, long[] scratch, int depth, int level)
            throws IOException {
        if (level > DEEPEST_LEVEL) {
            comparisons.sort(entries, from, to, scratch);
            return;
        }
        int shortest = tagStrings(entries, from, to, depth);
        sortByTag(entries, from, to, scratch);
        int next = depth + Integer.BYTES;
        for (int start = from, end; start < to; start = end) {
            end = endOfTie(entries, start, to);
            if (end - start == 1) {
                continue;
            }
            // A tag pads a string with zeros, so only a tag that ends in one can hide a difference in length.
            boolean padded = shortest < next && (byte) Entry.tag(entries[start]) == 0;
            int longer = padded ? moveShortFirst(entries, start, end, scratch, next) : start;
            if (end - longer > 1) {
                int common = end - longer == to - from ? commonLength(entries, longer, end, next) : next;
                sortStrings(entries, longer, end, scratch, common, level + 1);
            }
        }
    }

    /** Returns the shortest string's length. */
    private int tagStrings(long[] entries, int from, int to, int depth) {
        int shortest = Integer.MAX_VALUE;
        for (int i = from; i < to; i++) {
            byte[] chunk = arena.chunkAt(Entry.address(entries[i]));
            int at = Arena.offset(Entry.address(entries[i]));
            int start = stringStart(chunk, at);
            int length = Frame.valueStart(chunk, at) - start;
            shortest = Math.min(shortest, length);
            long word = Bytes.firstWord(chunk, start + depth, length - depth);
            entries[i] = Entry.withTag(entries[i], (int) (word >>> Integer.SIZE));
        }
        return shortest;
    }

    /** Puts the strings shorter than {@code limit} first, by length, and returns where the others start. */
    private int moveShortFirst(long[] entries, int from, int to, long[] scratch, int limit) {
        int longer = from;
        for (int i = from; i < to; i++) {
            byte[] chunk = arena.chunkAt(Entry.address(entries[i]));
            int at = Arena.offset(Entry.address(entries[i]));
            int length = Frame.valueStart(chunk, at) - stringStart(chunk, at);
            longer += length < limit ? 1 : 0;
            entries[i] = Entry.withTag(entries[i], Math.min(length, limit));
        }
        sortByTag(entries, from, to, scratch);
        return longer;
    }

    /** Skips a long common head, such as a URL's, in one pass. */
    private int commonLength(long[] entries, int from, int to, int known) {
        byte[] first = arena.chunkAt(Entry.address(entries[from]));
        int firstAt = Arena.offset(Entry.address(entries[from]));
        int firstStart = stringStart(first, firstAt) + known;
        int more = Frame.valueStart(first, firstAt) - firstStart;
        for (int i = from + 1; i < to && more > 0; i++) {
            byte[] chunk = arena.chunkAt(Entry.address(entries[i]));
            int at = Arena.offset(Entry.address(entries[i]));
            int start = stringStart(chunk, at) + known;
            more = Math.min(more, Frame.valueStart(chunk, at) - start);
            int mismatch = Arrays.mismatch(first, firstStart, firstStart + more, chunk, start, start + more);
            more = mismatch < 0 ? more : mismatch;
        }
        return known + more;
    }

    private int stringStart(byte[] chunk, int at) {
        int keyStart = Frame.keyStart(chunk, at);
        return keyStart + order.headerSize(chunk, keyStart);
    }

    private static int endOfTie(long[] entries, int start, int to) {
        int end = start + 1;
        while (end < to && Entry.tag(entries[end]) == Entry.tag(entries[start])) {
            end++;
        }
        return end;
    }

    private void sortByTag(long[] entries, int from, int to, long[] scratch) {
        int size = to - from;
        if (size <= INSERTION_ENTRIES) {
            insertionSort(entries, from, to);
            return;
        }
        countBytes(entries, from, to);
        boolean inScratch = false;
        for (int pass = 0; pass < Integer.BYTES; pass++) {
            if (countsToOffsets(pass, size)) {
                if (inScratch) {
                    scatter(scratch, 0, entries, from, size, pass);
                } else {
                    scatter(entries, from, scratch, 0, size, pass);
                }
                inScratch = !inScratch;
            }
        }
        if (inScratch) {
            System.arraycopy(scratch, 0, entries, from, size);
        }
    }

    /** Whole entries can be compared, since those with equal tags are in the order of their addresses. */
    private static void insertionSort(long[] entries, int from, int to) {
        for (int i = from + 1; i < to; i++) {
            long entry = entries[i];
            int slot = i;
            for (; slot > from && Long.compareUnsigned(entries[slot - 1], entry) > 0; slot--) {
                entries[slot] = entries[slot - 1];
            }
            entries[slot] = entry;
        }
    }

    private void countBytes(long[] entries, int from, int to) {
        Arrays.fill(counts, 0);
        for (int i = from; i < to; i++) {
            int tag = Entry.tag(entries[i]);
            counts[tag & 0xFF]++;
            counts[BUCKETS + ((tag >>> 8) & 0xFF)]++;
            counts[2 * BUCKETS + ((tag >>> 16) & 0xFF)]++;
            counts[3 * BUCKETS + (tag >>> 24)]++;
        }
    }

    /** Returns false if all entries share this byte, so that the pass can be skipped. */
    private boolean countsToOffsets(int pass, int size) {
        int offset = 0;
        for (int bucket = pass * BUCKETS; offset < size; bucket++) {
            int count = counts[bucket];
            if (count == size) {
                return false;
            }
            counts[bucket] = offset;
            offset += count;
        }
        return true;
    }

    private void scatter(long[] source, int sourceStart, long[] target, int targetStart, int size, int pass) {
        int shift = Integer.SIZE + pass * Byte.SIZE;
        int base = pass * BUCKETS;
        for (int i = sourceStart; i < sourceStart + size; i++) {
            long entry = source[i];
            target[targetStart + counts[base + ((int) (entry >>> shift) & 0xFF)]++] = entry;
        }
    }
}
