package io.millrace.formats.parquet.read;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.RowFilter;
import io.millrace.columnar.expr.UsedColumns;
import io.millrace.columnar.type.DataType;
import io.millrace.core.MillraceException;
import io.millrace.formats.RowRanges;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows of a piece that pass a filter by reading the filter's columns alone, so that the pages of the others
 * are not touched where nothing passes. It gives up as soon as too many rows pass for that to pay.
 *
 * @param filter a condition over the table's columns
 * @param tableColumns those that it reads
 * @param scannedColumns their positions among the scanned columns
 */
record Sieve(Expr filter, List<Integer> tableColumns, List<Integer> scannedColumns) implements Serializable {
    private static final int MIN_ROWS = 2 * Batch.TARGET_ROWS;

    /** Starting a range costs about as much as decoding this many rows. */
    private static final int RANGE_COST_ROWS = 128;

    /** Absent unless the scan reads all the filter's columns, and more. */
    static @Nullable Sieve of(Expr filter, List<Integer> scanned) {
        Set<Integer> read = new TreeSet<>();
        UsedColumns.add(filter, read);
        if (read.isEmpty() || read.size() == scanned.size() || !scanned.containsAll(read)) {
            return null;
        }
        return new Sieve(
                filter, List.copyOf(read), read.stream().map(scanned::indexOf).toList());
    }

    /** The piece without most of the rows that fail. The result depends on the piece alone. */
    Piece sift(OpenFile file, Piece piece, List<DataType> types) throws IOException {
        if (piece.ranges().rows() < MIN_ROWS) {
            return piece;
        }
        @Nullable ColumnChunks[] columns = new ColumnChunks[scannedColumns.size()];
        List<DataType> theirTypes = new ArrayList<>();
        for (int column : scannedColumns) {
            columns[theirTypes.size()] = piece.columns()[column];
            theirTypes.add(types.get(column));
        }
        Piece probe = new Piece(piece.file(), piece.groupRows(), columns, piece.ranges(), null);
        // The filter's columns are read twice, so they must be the smaller part.
        if (2 * probe.storedBytes() > piece.storedBytes()) {
            return piece;
        }
        RowRanges kept = passing(new PieceReader(file, probe, theirTypes, new PageBuffers()), piece.groupRows());
        return piece.withRanges(piece.ranges().intersection(kept));
    }

    private RowRanges passing(PieceReader reader, long groupRows) throws IOException {
        RowFilter test = new RowFilter(filter);
        RowRanges.Builder kept = new RowRanges.Builder();
        long keptEnd = 0;
        long seen = 0;
        long cost = 0;
        for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
            long first = reader.endRow() - batch.size();
            int[] rows = select(test, batch);
            for (int row : rows) {
                long gap = first + row - keptEnd;
                kept.add(gap < RANGE_COST_ROWS ? keptEnd : first + row, first + row + 1);
                cost += 1 + Math.min(gap, RANGE_COST_ROWS);
                keptEnd = first + row + 1;
            }
            seen += batch.size();
            if (2 * cost > Math.max(seen, Batch.TARGET_ROWS)) {
                kept.add(reader.endRow(), groupRows);
                break;
            }
        }
        return kept.build();
    }

    private int[] select(RowFilter test, Batch batch) {

        int places = tableColumns.get(tableColumns.size() - 1) + 1;

        try {
            return test.select(UsedColumns.spread(batch, tableColumns, places));
        } catch (MillraceException forTheCallerToMeet) {
            return Columns.range(0, batch.size());
        }
    }
}
