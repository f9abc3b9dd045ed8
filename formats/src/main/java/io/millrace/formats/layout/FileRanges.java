package io.millrace.formats.layout;

import java.util.Arrays;
import java.util.List;

/** The sampled keys of all partitions in one order, each with the number of rows that it stands for. */
final class FileRanges {
    private final long[] keys;
    private final int[] files;

    /** One longer than the keys. */
    private final double[] rowsBefore;

    FileRanges(List<Curve> curves) {
        int count = curves.stream().mapToInt(curve -> curve.sampled().length).sum();
        keys = new long[count];
        files = new int[count];
        rowsBefore = new double[count + 1];
        int next = 0;
        for (Curve curve : curves) {
            for (long place : curve.sampled()) {
                files[next] = curve.keys().fileOf(place);
                keys[next] = CurveKeys.key(files[next], place);
                rowsBefore[next + 1] = rowsBefore[next] + (double) curve.rows() / curve.sampled().length;
                next++;
            }
        }
    }

    /** A reducer starts at the start of the file that is nearest to its even share, and its buckets divide it evenly. */
    long[] bounds(int reducers, int bucketsPerReducer) {
        long[] bounds = new long[reducers * bucketsPerReducer];
        int from = 0;
        for (int reducer = 0; reducer < reducers; reducer++) {
            int to = reducer + 1 == reducers
                    ? keys.length
                    : fileStartNear(rowsBefore[keys.length] * (reducer + 1) / reducers);
            long start = from < keys.length ? CurveKeys.startOf(files[from]) : Long.MAX_VALUE;
            for (int bucket = 0; bucket < bucketsPerReducer; bucket++) {
                double rows = rowsBefore[from] + (rowsBefore[to] - rowsBefore[from]) * bucket / bucketsPerReducer;
                bounds[reducer * bucketsPerReducer + bucket] =
                        bucket == 0 || from == to ? start : keys[Math.min(to - 1, Math.max(from, keyAt(rows)))];
            }
            from = to;
        }
        return Arrays.copyOfRange(bounds, 1, bounds.length);
    }

    private int keyAt(double rows) {
        int found = Arrays.binarySearch(rowsBefore, rows);
        return Math.min(keys.length - 1, found < 0 ? ~found - 1 : found);
    }

    private int fileStartNear(double rows) {
        if (keys.length == 0) {
            return 0;
        }
        int file = files[keyAt(rows)];
        // No row has a file's starting key, so the search gives the place where it would stand.
        int start = ~Arrays.binarySearch(keys, CurveKeys.startOf(file));
        int end = ~Arrays.binarySearch(keys, CurveKeys.startOf(file + 1));
        return rows - rowsBefore[start] <= rowsBefore[end] - rows ? start : end;
    }
}
