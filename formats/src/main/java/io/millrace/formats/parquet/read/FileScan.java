package io.millrace.formats.parquet.read;

import io.millrace.columnar.type.Schema;
import io.millrace.formats.FileVersion;
import io.millrace.formats.RowRanges;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a scan reads of one file. It holds only totals, and makes the pieces anew, unless it is told to keep them. */
final class FileScan {
    private final TableFile file;
    private final Schema table;
    private final List<Integer> columns;
    private final RowRanges ranges;
    private final @Nullable List<Piece> kept;
    private final int groups;
    private final long groupRows;
    private final long storedBytes;

    /**
     * @param ranges rows by their position in the file
     * @param decodedBytes gains the heap that each column of those rows would take
     */
    FileScan(
            TableFile file,
            Schema table,
            List<Integer> columns,
            RowRanges ranges,
            boolean keepsPieces,
            long[] decodedBytes)
            throws IOException {
        this.file = file;
        this.table = table;
        this.columns = columns;
        this.ranges = ranges;
        List<Piece> pieces = makePieces(decodedBytes);
        long rowsOfGroups = 0;
        for (Piece piece : pieces) {
            rowsOfGroups += piece.groupRows();
        }
        kept = keepsPieces ? pieces : null;
        groups = pieces.size();
        groupRows = rowsOfGroups;
        storedBytes = Piece.storedBytes(pieces);
    }

    TableFile file() {
        return file;
    }

    long rows() {
        return ranges.rows();
    }

    /** The row groups that hold those rows. */
    int groups() {
        return groups;
    }

    /** All the rows of those groups. */
    long groupRows() {
        return groupRows;
    }

    long storedBytes() {
        return storedBytes;
    }

    /** How many chunks its pieces describe, counting a piece itself as one. */
    long chunks() {
        long leaves = 1;
        for (int column : columns) {
            leaves += file.leaves(column);
        }
        return leaves * groups;
    }

    List<Piece> pieces() throws IOException {
        return kept == null ? makePieces(new long[columns.size()]) : kept;
    }

    private List<Piece> makePieces(long[] decodedBytes) throws IOException {
        List<Piece> pieces = new ArrayList<>(1);
        long firstRow = 0;
        for (ParquetFile.Group group : file.footer().groups()) {
            RowRanges rows = RowRanges.of(0, group.rows()).pick(ranges, firstRow);
            if (rows.count() > 0) {
                pieces.add(piece(group, rows, firstRow, decodedBytes));
            }
            firstRow += group.rows();
        }
        return pieces;
    }

    private Piece piece(ParquetFile.Group group, RowRanges rows, long firstRow, long[] decodedBytes) {
        FileVersion version = file.footer().version();
        double share = (double) rows.rows() / group.rows();
        @Nullable ColumnChunks[] scanned = new ColumnChunks[columns.size()];
        for (int i = 0; i < scanned.length; i++) {
            Shape shape = file.shape(columns.get(i));
            if (shape == null) {
                decodedBytes[i] +=
                        rows.rows() * (table.field(columns.get(i)).type().isBytes() ? 4 : 8);
                continue;
            }
            List<Chunk> chunks = new ArrayList<>(1);
            long bytes = shape.type().isNested() ? 4 * group.rows() : 0;
            for (ChunkSummary summary : file.chunks(group, columns.get(i))) {
                Codec codec = summary.chunk().codec();
                if (!codec.isSupported()) {
                    throw version.unsupported(
                            "is compressed with " + codec + ". Write it with Snappy, zstd, LZ4 or gzip.");
                }
                chunks.add(summary.chunk());
                bytes += summary.decodedBytes();
            }
            decodedBytes[i] += Math.round(bytes * share);
            scanned[i] = new ColumnChunks(shape, List.copyOf(chunks));
        }
        Deletions deletions = file.deleted() == null ? null : new Deletions(file.deleted(), firstRow);
        return new Piece(version, group.rows(), scanned, rows, deletions);
    }
}
