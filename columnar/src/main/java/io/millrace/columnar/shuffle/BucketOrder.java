package io.millrace.columnar.shuffle;

import java.util.Arrays;
import java.util.List;

/** A stable counting sort of rows by bucket, which leaves the dropped rows out. */
final class BucketOrder {
    private final int[] rows;

    /** Counts the dropped rows too, as the first group. */
    private final int[] ends;

    private int[] places = new int[0];

    BucketOrder(List<int[]> bucketsOfPart, int bucketCount) {
        ends = new int[bucketCount + 2];
        for (int[] buckets : bucketsOfPart) {
            count(buckets);
        }
        for (int group = 1; group < ends.length; group++) {
            ends[group] += ends[group - 1];
        }
        int[] all = new int[ends[bucketCount + 1]];
        int firstRow = 0;
        for (int[] buckets : bucketsOfPart) {
            place(buckets, firstRow, all);
            firstRow += buckets.length;
        }
        rows = ends[0] == 0 ? all : Arrays.copyOfRange(all, ends[0], all.length);
    }

    private void count(int[] buckets) {
        for (int bucket : buckets) {
            ends[bucket + 2]++;
        }
    }

    private void place(int[] buckets, int firstRow, int[] order) {
        for (int row = 0; row < buckets.length; row++) {
            order[ends[buckets[row] + 1]++] = firstRow + row;
        }
    }

    /** The row at each place. */
    int[] rows() {
        return rows;
    }

    /** The place of each row, or -1 if it is dropped. */
    int[] places() {
        if (places.length == 0) {
            places = new int[ends[0] + rows.length];
            Arrays.fill(places, -1);
            for (int place = 0; place < rows.length; place++) {
                places[rows[place]] = place;
            }
        }
        return places;
    }

    /** A bucket's first place. The one after the last bucket starts at the end. */
    int start(int bucket) {
        return ends[bucket] - ends[0];
    }

    int bucketCount() {
        return ends.length - 2;
    }
}
