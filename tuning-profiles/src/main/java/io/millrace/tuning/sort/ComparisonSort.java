package io.millrace.tuning.sort;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.util.Progressable;

/**
 * A stable sort for any comparator.
 *
 * <p>Large ranges are split three ways round a pivot, which is quick when few keys differ, and reads the arena forwards
 * because the split is stable. A small range prepares each key once and is then merge-sorted.
 */
final class ComparisonSort {
    private static final int MOST_PREPARED_KEYS = 2048;
    private static final int MOST_PREPARED_BYTES = 256 << 10;
    /** After this many lopsided splits a range is merge-sorted, which no input or comparator makes quadratic. */
    private static final int MOST_BAD_SPLITS = 6;

    private static final int PIVOT_SAMPLES = 15;
    private static final int COMPARISONS_PER_REPORT = 1 << 12;

    private final Arena arena;
    private final KeyOrder order;
    private final Progressable progress;
    private final int mostPrepared;
    private final List<SortKey> prepared = new ArrayList<>();
    private final SortKey left;
    private final SortKey right;
    private final long[] samples = new long[PIVOT_SAMPLES];
    private int comparisons;

    ComparisonSort(Arena arena, KeyOrder order, int longestKey, Progressable progress) {
        this.arena = arena;
        this.order = order;
        this.progress = progress;
        mostPrepared = Math.min(MOST_PREPARED_KEYS, MOST_PREPARED_BYTES / (longestKey + 1));
        left = new SortKey(order);
        right = new SortKey(order);
    }

    void sort(long[] entries, int from, int to, long[] scratch) throws IOException {
        if (!isSorted(entries, from, to)) {
            quickSort(entries, from, to, scratch, MOST_BAD_SPLITS);
        }
    }

    private boolean isSorted(long[] entries, int from, int to) throws IOException {
        for (int i = from + 1; i < to; i++) {
            if (isBefore(entries[i], entries[i - 1], false)) {
                return false;
            }
        }
        return true;
    }

    private void quickSort(long[] entries, int from, int to, long[] scratch, int badSplitsLeft) throws IOException {
        int size = to - from;
        if (size <= mostPrepared) {
            prepare(entries, from, to);
            mergeSort(entries, from, to, scratch, true);
            return;
        }
        if (badSplitsLeft == 0 || size <= PIVOT_SAMPLES) {
            mergeSort(entries, from, to, scratch, false);
            return;
        }
        for (int i = 0; i < PIVOT_SAMPLES; i++) {
            samples[i] = entries[from + (int) ((2L * i + 1) * size / (2 * PIVOT_SAMPLES))];
        }
        mergeSort(samples, 0, PIVOT_SAMPLES, scratch, false);
        right.set(arena, samples[PIVOT_SAMPLES / 2]);

        // Lesser entries close up in place, greater ones fill the scratch from its start and equal ones from its end.
        int lesserEnd = from;
        int greater = 0;
        int equalStart = size;
        for (int i = from; i < to; i++) {
            long entry = entries[i];
            left.set(arena, entry);
            int sign = compare(left, right);
            if (sign < 0) {
                entries[lesserEnd++] = entry;
            } else if (sign > 0) {
                scratch[greater++] = entry;
            } else {
                scratch[--equalStart] = entry;
            }
        }
        for (int i = size - 1, slot = lesserEnd; i >= equalStart; i--) {
            entries[slot++] = scratch[i];
        }
        System.arraycopy(scratch, 0, entries, to - greater, greater);

        int stillLeft = Math.max(lesserEnd - from, greater) > size - size / 8 ? badSplitsLeft - 1 : badSplitsLeft;
        quickSort(entries, from, lesserEnd, scratch, stillLeft);
        quickSort(entries, to - greater, to, scratch, stillLeft);
    }

    /** Tags each entry with the number of its prepared key. */
    private void prepare(long[] entries, int from, int to) throws IOException {
        while (prepared.size() < to - from) {
            prepared.add(new SortKey(order));
        }
        for (int i = from; i < to; i++) {
            prepared.get(i - from).set(arena, entries[i]);
            entries[i] = Entry.withTag(entries[i], i - from);
        }
    }

    private void mergeSort(long[] entries, int from, int to, long[] scratch, boolean arePrepared) throws IOException {
        if (to - from < 2) {
            return;
        }
        int middle = (from + to) >>> 1;
        mergeSort(entries, from, middle, scratch, arePrepared);
        mergeSort(entries, middle, to, scratch, arePrepared);
        int lowSize = middle - from;
        System.arraycopy(entries, from, scratch, 0, lowSize);
        int low = 0;
        int high = middle;
        int slot = from;
        while (low < lowSize && high < to) {
            entries[slot++] = isBefore(entries[high], scratch[low], arePrepared) ? entries[high++] : scratch[low++];
        }
        System.arraycopy(scratch, low, entries, slot, lowSize - low);
    }

    private boolean isBefore(long a, long b, boolean arePrepared) throws IOException {
        if (arePrepared) {
            return compare(prepared.get(Entry.tag(a)), prepared.get(Entry.tag(b))) < 0;
        }
        left.set(arena, a);
        right.set(arena, b);
        return compare(left, right) < 0;
    }

    private int compare(SortKey a, SortKey b) {
        if (++comparisons % COMPARISONS_PER_REPORT == 0) {
            progress.progress();
        }
        return a.compare(b);
    }
}
