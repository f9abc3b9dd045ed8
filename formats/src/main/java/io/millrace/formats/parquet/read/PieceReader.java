package io.millrace.formats.parquet.read;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.type.DataType;
import io.millrace.formats.RowRanges;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Assembles the batches of one piece. A batch never spans two ranges of rows. */
final class PieceReader {
    private final List<DataType> types;
    private final RowRanges ranges;
    private final @Nullable ColumnReader[] readers;

    /** Those that may cut a batch short come first, so that the others decode no more than it takes. */
    private final Deque<ColumnReader> preparingOrder = new ArrayDeque<>();

    private final int batchRows;
    private int nextRange;
    private long rangeLeft;

    PieceReader(OpenFile file, Piece piece, List<DataType> types, PageBuffers buffers) {
        this.types = types;
        this.ranges = piece.ranges();
        this.readers = new ColumnReader[types.size()];
        ChunkBudget budget = new ChunkBudget(piece.columns(), buffers);
        this.batchRows = budget.batchRows();
        for (int column = 0; column < readers.length; column++) {
            ColumnChunks chunks = piece.columns()[column];
            if (chunks == null) {
                continue;
            }
            ColumnReader reader = reader(file, chunks, piece.groupRows(), types.get(column), budget);
            readers[column] = reader;
            if (ChunkBudget.varies(chunks)) {
                preparingOrder.addFirst(reader);
            } else {
                preparingOrder.addLast(reader);
            }
        }
    }

    private static ColumnReader reader(
            OpenFile file, ColumnChunks chunks, long groupRows, DataType type, ChunkBudget budget) {
        if (chunks.shape().type().isNested()) {
            return new NestedReader(file, chunks, groupRows, type, budget);
        }
        Chunk chunk = chunks.leaves().get(0);
        int batchBytes = ChunkBudget.varies(chunks) ? budget.batchBytes(chunk) : 0;
        return new FlatReader(file, chunk, groupRows, type, batchBytes, budget);
    }

    /** The row of the row group that follows the last batch. */
    long endRow() {
        return ranges.to(nextRange - 1) - rangeLeft;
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
