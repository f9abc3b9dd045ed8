package io.millrace.formats.parquet.read;

import io.millrace.formats.BlockHosts;
import io.millrace.formats.FileVersion;
import io.millrace.formats.RowRanges;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of one row group.
 *
 * @param columns one for each scanned column, absent where the file has only nulls for it
 */
record Piece(
        FileVersion file,
        long groupRows,
        @Nullable ColumnChunks[] columns,
        RowRanges ranges,
        @Nullable Deletions deletions) {
    Piece withRanges(RowRanges newRanges) {
        return new Piece(file, groupRows, columns, newRanges, deletions);
    }

    /** The part of the row group that is read, from 0 to 1. */
    double share() {
        return (double) ranges.rows() / groupRows;
    }

    long storedBytes() {
        long bytes = 0;
        for (ColumnChunks column : columns) {
            bytes += column == null ? 0 : column.storedBytes();
        }
        return (long) Math.ceil(bytes * share());
    }

    /** From the start of the first chunk to the end of the last. It is empty if there is none. */
    BlockHosts.Extent span() {
        long from = file.length();
        long to = 0;
        for (ColumnChunks column : columns) {
            if (column != null) {
                for (Chunk chunk : column.leaves()) {
                    from = Math.min(from, chunk.start());
                    to = Math.max(to, chunk.end());
                }
            }
        }
        return new BlockHosts.Extent(file.path(), Math.min(from, to), to);
    }

    /** Where the pieces lie, taking the rows to be spread evenly through each chunk. */
    static List<BlockHosts.Extent> extents(List<Piece> pieces) {
        List<BlockHosts.Extent> extents = new ArrayList<>();
        for (Piece piece : pieces) {
            if (Storage.isSmall(piece.file)) {
                extents.add(piece.span());
                continue;
            }
            double first = (double) piece.ranges.from(0) / piece.groupRows;
            double last = (double) piece.ranges.to(piece.ranges.count() - 1) / piece.groupRows;
            for (ColumnChunks column : piece.columns) {
                for (Chunk chunk : column == null ? List.<Chunk>of() : column.leaves()) {
                    long from = chunk.start() + (long) (first * chunk.storedBytes());
                    long to = chunk.start() + (long) Math.ceil(last * chunk.storedBytes());
                    extents.add(new BlockHosts.Extent(piece.file.path(), from, to));
                }
            }
        }
        return extents;
    }

    static long rows(List<Piece> pieces) {
        long rows = 0;
        for (Piece piece : pieces) {
            rows += piece.ranges().rows();
        }
        return rows;
    }

    static long storedBytes(List<Piece> pieces) {
        long bytes = 0;
        for (Piece piece : pieces) {
            bytes += piece.storedBytes();
        }
        return bytes;
    }
}
