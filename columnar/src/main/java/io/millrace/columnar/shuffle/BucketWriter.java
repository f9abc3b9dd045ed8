package io.millrace.columnar.shuffle;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.block.BlockEncoder;
import io.millrace.columnar.block.BlockSink;
import io.millrace.columnar.block.Encodable;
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

    /** Long values fill a block with fewer rows, and the less the buffer holds, the less the collector has to move. */
    private static final long WANTED_COLUMN_BYTES = 32 * 1024;

    private static final int MIN_BUFFER_BYTES = 4 * Batch.TARGET_BYTES;

    /** A row's bucket, its place in the sorted order, and the row at that place. */
    private static final int BOOKKEEPING_BYTES_PER_ROW = 3 * Integer.BYTES;

    private final int bucketCount;
    private final long limitBytes;
    private final BlockSink sink;
    private final List<WaitingColumn> columns;
    private final List<int[]> bucketsOfBatch = new ArrayList<>();
    private final BlockEncoder encoder = new BlockEncoder();
    private final long[] rowsOfBucket;
    private long waitingRows;

    public BucketWriter(List<DataType> types, int bucketCount, long limitBytes, BlockSink sink) {
        this.bucketCount = bucketCount;
        this.limitBytes = limitBytes;
        this.sink = sink;
        this.columns = types.stream().map(WaitingColumn::new).toList();
        this.rowsOfBucket = new long[bucketCount];
    }

    /** Keeps {@code bucketOfRow}, which has exactly one entry for each row. */
    public void add(Batch batch, int[] bucketOfRow) throws IOException {
        bucketsOfBatch.add(bucketOfRow);
        waitingRows += batch.size();
        long peakBytes = BOOKKEEPING_BYTES_PER_ROW * waitingRows;
        long valueBytes = 0;
        for (int column = 0; column < columns.size(); column++) {
            WaitingColumn waiting = columns.get(column);
            waiting.add(batch.column(column), bucketOfRow);
            // Sorting holds the column in hand twice.
            peakBytes += 2 * waiting.retainedBytes();
            valueBytes += waiting.valueBytes();
        }
        if (peakBytes > limitBytes
                || waitingRows >= Math.max(MIN_BUFFER_ROWS, (long) WANTED_BLOCK_ROWS * bucketCount)
                || valueBytes >= Math.max(MIN_BUFFER_BYTES, WANTED_COLUMN_BYTES * columns.size() * bucketCount)) {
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
        BucketOrder order = new BucketOrder(bucketsOfBatch, bucketCount);
        bucketsOfBatch.clear();
        waitingRows = 0;
        List<Encodable> sorted = new ArrayList<>(columns.size());
        for (WaitingColumn column : columns) {
            sorted.add(column.sorted(order));
        }
        for (int bucket = 0; bucket < bucketCount; bucket++) {
            rowsOfBucket[bucket] += order.start(bucket + 1) - order.start(bucket);
            encoder.encode(sorted, order.start(bucket), order.start(bucket + 1), bucket, sink);
        }
    }
}
