package io.millrace.formats.parquet.read;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.type.DataType;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Assembles the batches of one piece. A batch never spans two ranges of rows. */
final class PieceReader {
    /** Read-ahead for all columns together, and the limits of one column's share. */
    private static final int READ_AHEAD_BYTES = 16 << 20;

    private static final int MIN_COLUMN_READ_AHEAD_BYTES = 8 << 10;
    private static final int MAX_COLUMN_READ_AHEAD_BYTES = 1 << 20;

    private final List<DataType> types;
    private final RowRanges ranges;
    private final @Nullable ColumnReader[] readers;

    /** Those that may cut a batch short come first, so that the others decode no more than it takes. */
    private final Deque<ColumnReader> preparingOrder = new ArrayDeque<>();

    private final int batchRows;
    private int nextRange;
    private long rangeLeft;

    PieceReader(OpenFile file, Piece piece, List<DataType> types) {
        this.types = types;
        this.ranges = piece.ranges();
        this.readers = new ColumnReader[types.size()];
        int columns = Math.max(1, types.size());
        this.batchRows = Math.max(1, Math.min(Batch.TARGET_ROWS, Batch.TARGET_BYTES / Long.BYTES / columns));
        int readAheadBytes = Math.max(
                MIN_COLUMN_READ_AHEAD_BYTES, Math.min(MAX_COLUMN_READ_AHEAD_BYTES, READ_AHEAD_BYTES / columns));
        int byteColumns = 0;
        double theirBytes = 0;
        for (Chunk chunk : piece.chunks()) {
            if (chunk != null && holdsBytes(chunk)) {
                byteColumns++;
                theirBytes += Math.max(1, chunk.uncompressedBytes());
            }
        }
        for (int column = 0; column < readers.length; column++) {
            Chunk chunk = piece.chunks()[column];
            if (chunk == null) {
                continue;
            }
            // Half of a batch's bytes are shared out equally, and half by the size of the chunks.
            double share = holdsBytes(chunk)
                    ? 0.5 / byteColumns + 0.5 * Math.max(1, chunk.uncompressedBytes()) / theirBytes
                    : 0;
            int budgetBytes = (int) (share * Batch.TARGET_BYTES);
            ColumnReader reader =
                    new ColumnReader(file, chunk, piece.groupRows(), types.get(column), budgetBytes, readAheadBytes);
            readers[column] = reader;
            if (holdsBytes(chunk)) {
                preparingOrder.addFirst(reader);
            } else {
                preparingOrder.addLast(reader);
            }
        }
    }

    private static boolean holdsBytes(Chunk chunk) {
        return chunk.column().physical() == StoredColumn.Physical.BYTES;
    }

    @Nullable
    Batch next() throws IOException {
        if (rangeLeft == 0) {
            if (nextRange == ranges.count()) {
                return null;
            }
            for (ColumnReader reader : preparingOrder) {
                reader.startRange(ranges.from(nextRange), ranges.to(nextRange));
            }
            rangeLeft = ranges.to(nextRange) - ranges.from(nextRange);
            nextRange++;
        }
        int rows = (int) Math.min(batchRows, rangeLeft);
        for (ColumnReader reader : preparingOrder) {
            rows = reader.prepare(rows);
        }
        List<Column> columns = new ArrayList<>(readers.length);
        for (int column = 0; column < readers.length; column++) {
            ColumnReader reader = readers[column];
            columns.add(reader == null ? Columns.allNull(types.get(column), rows) : reader.take(rows));
        }
        rangeLeft -= rows;
        return new Batch(rows, columns);
    }
}
