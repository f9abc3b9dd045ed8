package io.millrace.columnar.sort;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Columns;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sorts a batch's rows by radix, a level at a time: each level orders the runs that the one before left tied. Stable. */
final class RowSorter {
    /** The row numbers and ranks, twice each, and a level of packed keys. */
    static final int BYTES_PER_ROW = 32;

    private static final int INSERTION_SORT_ROWS = 24;
    private static final int MAX_DIGIT_BITS = 11;

    private final List<SortLevels.Level> levels;
    private final int[] order;
    private final long[] ranks;
    private final int[] spareOrder;
    private final long[] spareRanks;
    private final int[] counts = new int[1 << MAX_DIGIT_BITS];

    /** Ranges that are still tied, four numbers each: from, to, level, and bytes of a string already used. */
    private int[] pending = new int[64];

    private int pendingSize;

    private RowSorter(List<SortLevels.Level> levels, int rows) {
        this.levels = levels;
        order = Columns.range(0, rows);
        ranks = new long[rows];
        spareOrder = new int[rows];
        spareRanks = new long[rows];
    }

    /** The row numbers, in sorted order. */
    static int[] order(List<SortKey> keys, Batch batch) {
        RowSorter sorter = new RowSorter(SortLevels.of(keys, batch), batch.size());
        sorter.push(0, batch.size(), 0, 0);
        while (sorter.pendingSize > 0) {
            int at = sorter.pendingSize -= 4;
            int[] range = sorter.pending;
            sorter.sortRange(range[at], range[at + 1], range[at + 2], range[at + 3]);
        }
        return sorter.order;
    }

    /** Pushes the given rows in that order, in batches of the usual size, without finishing the sink. */
    static void emit(Batch batch, int[] rows, int count, BatchSink sink) throws IOException {
        long rowBytes = 1 + batch.valueBytes(0, batch.size()) / Math.max(batch.size(), 1);
        int step = (int) Math.max(1, Math.min(Batch.TARGET_ROWS, Batch.TARGET_BYTES / rowBytes));
        for (int from = 0; from < count; from += step) {
            sink.accept(batch.gather(rows, from, Math.min(from + step, count)));
        }
    }

    private void push(int from, int to, int level, int usedBytes) {
        if (to - from < 2 || level == levels.size()) {
            return;
        }
        if (pendingSize == pending.length) {
            pending = Arrays.copyOf(pending, 2 * pendingSize);
        }
        pending[pendingSize++] = from;
        pending[pendingSize++] = to;
        pending[pendingSize++] = level;
        pending[pendingSize++] = usedBytes;
    }

    private void sortRange(int from, int to, int level, int usedBytes) {
        SortLevels.Strings strings = levels.get(level) instanceof SortLevels.Strings found ? found : null;
        if (strings == null) {
            long[] all = ((SortLevels.Numbers) levels.get(level)).ranks();
            for (int i = from; i < to; i++) {
                ranks[i] = all[order[i]];
            }
        } else if (strings.column().isNull(order[from])) {
            push(from, to, level + 1, 0);
            return;
        } else {
            BytesColumn entries = Ranks.entries(strings.column());
            for (int i = from; i < to; i++) {
                ranks[i] = Ranks.ofString(entries, Ranks.entry(strings.column(), order[i]), usedBytes) ^ strings.flip();
            }
        }
        if (to - from <= INSERTION_SORT_ROWS) {
            insertionSort(from, to);
        } else {
            radixSort(from, to);
        }
        if (strings != null || level + 1 < levels.size()) {
            pushTies(from, to, level, usedBytes, strings);
        }
    }

    private void pushTies(int from, int to, int level, int usedBytes, SortLevels.@Nullable Strings strings) {
        for (int start = from, end; start < to; start = end) {
            end = start + 1;
            while (end < to && ranks[end] == ranks[start]) {
                end++;
            }
            if (strings != null && Ranks.stringGoesOn(ranks[start] ^ strings.flip())) {
                push(start, end, level, usedBytes + Ranks.STRING_BYTES);
            } else {
                push(start, end, level + 1, 0);
            }
        }
    }

    private void insertionSort(int from, int to) {
        for (int i = from + 1; i < to; i++) {
            long rank = ranks[i];
            int row = order[i];
            int at = i;
            for (; at > from && ranks[at - 1] > rank; at--) {
                ranks[at] = ranks[at - 1];
                order[at] = order[at - 1];
            }
            ranks[at] = rank;
            order[at] = row;
        }
    }

    /** Least significant digit first, over only the bits in which the ranks differ. */
    private void radixSort(int from, int to) {
        long differing = 0;
        for (int i = from + 1; i < to; i++) {
            differing |= ranks[i] ^ ranks[from];
        }
        int digitBits = Math.min(MAX_DIGIT_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(to - from));
        int bits = Long.SIZE - Long.numberOfLeadingZeros(differing) - Long.numberOfTrailingZeros(differing);
        // A pass of a merge costs about as much as two by radix.
        if (mergeRuns(from, to, 1 << Math.max(0, bits / digitBits / 2))) {
            return;
        }
        boolean inSpare = false;
        for (int shift = Long.numberOfTrailingZeros(differing);
                shift < Long.SIZE && differing >>> shift != 0;
                shift += digitBits) {
            if (inSpare) {
                pass(spareRanks, spareOrder, ranks, order, from, to, shift, 1 << digitBits);
            } else {
                pass(ranks, order, spareRanks, spareOrder, from, to, shift, 1 << digitBits);
            }
            inSpare = !inSpare;
        }
        if (inSpare) {
            System.arraycopy(spareRanks, from, ranks, from, to - from);
            System.arraycopy(spareOrder, from, order, from, to - from);
        }
    }

    /** Sorts rows that are in order already but for a few steps back, and tells whether they were. */
    private boolean mergeRuns(int from, int to, int mostRuns) {
        int[] starts = counts;
        int runs = 0;
        for (int start = from; start < to; start = endOfRun(start, to)) {
            if (runs == mostRuns) {
                return false;
            }
            starts[runs++] = start;
        }
        starts[runs] = to;
        for (int step = 1; step < runs; step *= 2) {
            for (int run = 0; run + step < runs; run += 2 * step) {
                merge(starts[run], starts[run + step], starts[Math.min(run + 2 * step, runs)]);
            }
        }
        return true;
    }

    private int endOfRun(int from, int to) {
        int end = from + 1;
        while (end < to && ranks[end - 1] <= ranks[end]) {
            end++;
        }
        return end;
    }

    private void merge(int from, int middle, int to) {
        System.arraycopy(ranks, from, spareRanks, from, middle - from);
        System.arraycopy(order, from, spareOrder, from, middle - from);
        for (int left = from, right = middle, at = from; left < middle; at++) {
            if (right < to && ranks[right] < spareRanks[left]) {
                ranks[at] = ranks[right];
                order[at] = order[right++];
            } else {
                ranks[at] = spareRanks[left];
                order[at] = spareOrder[left++];
            }
        }
    }

    private void pass(
            long[] ranksIn, int[] orderIn, long[] ranksOut, int[] orderOut, int from, int to, int shift, int digits) {
        int[] next = counts;
        Arrays.fill(next, 0, digits, 0);
        for (int i = from; i < to; i++) {
            next[digit(ranksIn[i], shift, digits)]++;
        }
        for (int digit = 0, start = from; digit < digits; digit++) {
            int count = next[digit];
            next[digit] = start;
            start += count;
        }
        for (int i = from; i < to; i++) {
            int at = next[digit(ranksIn[i], shift, digits)]++;
            ranksOut[at] = ranksIn[i];
            orderOut[at] = orderIn[i];
        }
    }

    private static int digit(long rank, int shift, int digits) {
        return (int) ((rank ^ Long.MIN_VALUE) >>> shift) & (digits - 1);
    }
}
