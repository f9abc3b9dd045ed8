package io.millrace.columnar.shuffle;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchBuffer;
import io.millrace.columnar.block.BlockEncoder;
import io.millrace.columnar.block.BlockSink;
import io.millrace.columnar.type.DataType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Gathers rows by bucket and sends each bucket's rows on as blocks.
 *
 * <p>All buckets share one buffer, which is sorted when it is full. Memory decides only how large the blocks are, never
 * where a row goes.
 */
public final class BucketWriter {
    /** The bucket of a row that goes nowhere. */
    public static final int DROP = -1;

    private static final int WANTED_BLOCK_ROWS = 2048;
    private static final int MIN_BUFFER_ROWS = 1 << 16;

    /** A row's bucket, and its place in the sorted order. */
    private static final int BOOKKEEPING_BYTES_PER_ROW = 2 * Integer.BYTES;

    private final int bucketCount;
    private final long limitBytes;
    private final BlockSink sink;
    private final BatchBuffer buffer;
    private final List<int[]> bucketsOfBatch = new ArrayList<>();
    private final BlockEncoder encoder = new BlockEncoder();
    private final long[] rowsOfBucket;

    public BucketWriter(List<DataType> types, int bucketCount, long limitBytes, BlockSink sink) {
        this.bucketCount = bucketCount;
        this.limitBytes = limitBytes;
        this.sink = sink;
        this.buffer = new BatchBuffer(types);
        this.rowsOfBucket = new long[bucketCount];
    }

    /** Keeps {@code bucketOfRow}, which has exactly one entry for each row. */
    public void add(Batch batch, int[] bucketOfRow) throws IOException {
        buffer.add(batch);
        bucketsOfBatch.add(bucketOfRow);
        // Sorting holds the column in hand twice.
        long peakBytes = 2 * buffer.retainedBytes() + (long) BOOKKEEPING_BYTES_PER_ROW * buffer.rows();
        if (peakBytes > limitBytes
                || buffer.rows() >= Math.max(MIN_BUFFER_ROWS, (long) WANTED_BLOCK_ROWS * bucketCount)) {
            flush();
        }
    }

    /** The rows flushed to one bucket so far. */
    long rows(int bucket) {
        return rowsOfBucket[bucket];
    }

    /** The rows flushed so far. */
    public long rows() {
        return Arrays.stream(rowsOfBucket).sum();
    }

    /** The heap that those rows will take once decoded. */
    public long decodedBytes() {
        return encoder.decodedBytes();
    }

    public void flush() throws IOException {
        // A counting sort, whose first group is the dropped rows.
        int[] next = new int[bucketCount + 2];
        for (int[] buckets : bucketsOfBatch) {
            count(buckets, next);
        }
        for (int group = 1; group < next.length; group++) {
            next[group] += next[group - 1];
        }
        int[] order = new int[buffer.rows()];
        int firstRow = 0;
        for (int[] buckets : bucketsOfBatch) {
            place(buckets, firstRow, next, order);
            firstRow += buckets.length;
        }
        bucketsOfBatch.clear();

        int dropped = next[0];
        Batch sorted = buffer.drain(column -> column.gather(order, dropped, order.length));
        for (int bucket = 0; bucket < bucketCount; bucket++) {
            rowsOfBucket[bucket] += next[bucket + 1] - next[bucket];
            encoder.encode(sorted, next[bucket] - dropped, next[bucket + 1] - dropped, bucket, sink);
        }
    }

    private static void count(int[] buckets, int[] counts) {
        for (int bucket : buckets) {
            counts[bucket + 2]++;
        }
    }

    private static void place(int[] buckets, int firstRow, int[] next, int[] order) {
        for (int row = 0; row < buckets.length; row++) {
            order[next[buckets[row] + 1]++] = firstRow + row;
        }
    }
}
