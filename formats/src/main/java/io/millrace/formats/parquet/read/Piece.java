package io.millrace.formats.parquet.read;

import io.millrace.formats.BlockHosts;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of one row group.
 *
 * @param chunks one for each scanned column, absent where the file has only nulls for it
 */
record Piece(FileVersion file, long groupRows, @Nullable Chunk[] chunks, RowRanges ranges) implements Serializable {
    Piece withRanges(RowRanges newRanges) {
        return new Piece(file, groupRows, chunks, newRanges);
    }

    /** The part of the row group that is read, from 0 to 1. */
    double share() {
        return (double) ranges.rows() / groupRows;
    }

    long storedBytes() {
        long bytes = 0;
        for (Chunk chunk : chunks) {
            bytes += chunk == null ? 0 : chunk.storedBytes();
        }
        return (long) Math.ceil(bytes * share());
    }

    /** Where the pieces lie, taking the rows to be spread evenly through each chunk. */
    static List<BlockHosts.Extent> extents(List<Piece> pieces) {
        List<BlockHosts.Extent> extents = new ArrayList<>();
        for (Piece piece : pieces) {
            Path path = piece.file.path();
            double first = (double) piece.ranges.from(0) / piece.groupRows;
            double last = (double) piece.ranges.to(piece.ranges.count() - 1) / piece.groupRows;
            for (Chunk chunk : piece.chunks) {
                if (chunk != null) {
                    long from = chunk.start() + (long) (first * chunk.storedBytes());
                    long to = chunk.start() + (long) Math.ceil(last * chunk.storedBytes());
                    extents.add(new BlockHosts.Extent(path, from, to));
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
