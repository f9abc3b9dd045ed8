package io.millrace.tuning.sort;

import java.io.IOException;
import org.apache.hadoop.util.Progressable;

/** Sorts ranges of {@linkplain Entry entries} by key. Ties keep their order. */
final class EntrySorter {
    private final KeyOrder order;
    private final ComparisonSort comparisons;
    private final RadixSort radix;
    private long[] scratch = {};

    EntrySorter(Arena arena, KeyOrder order, int longestKey, Progressable progress) {
        this.order = order;
        comparisons = new ComparisonSort(arena, order, longestKey, progress);
        radix = new RadixSort(arena, order, comparisons);
    }

    void sort(long[] entries, int from, int to) throws IOException {
        if (order.isStandard()) {
            radix.sort(entries, from, to, scratch(to - from));
        } else {
            comparisons.sort(entries, from, to, scratch(to - from));
        }
    }

    /** The sorter's own working space, which is free between sorts. */
    long[] scratch(int length) {
        if (scratch.length < length) {
            scratch = new long[0];
            scratch = new long[length];
        }
        return scratch;
    }
}
