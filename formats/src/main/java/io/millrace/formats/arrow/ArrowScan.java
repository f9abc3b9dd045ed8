package io.millrace.formats.arrow;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchReader;
import io.millrace.columnar.type.DataType;
import io.millrace.formats.BlockHosts;
import io.millrace.formats.RowRanges;
import io.millrace.formats.SamplePositions;
import io.millrace.formats.Scan;
import io.millrace.formats.Split;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;

/** Some columns of every record batch. */
final class ArrowScan implements Scan {
    private static final int MIN_SAMPLE_RUNS = 128;
    private static final int ROWS_FOR_SIZES = 256;

    private final Configuration conf;
    private final List<DataType> types;
    private final List<FileStatus> files;
    private final List<Piece> pieces;
    private final double[] bytesPerRow;

    ArrowScan(Configuration conf, List<DataType> types, List<FileStatus> files, List<Piece> pieces) throws IOException {
        this.conf = conf;
        this.types = types;
        this.files = files;
        this.pieces = pieces;
        bytesPerRow = new double[types.size()];
        List<Batch> some = sample(ROWS_FOR_SIZES, 4);
        double rows = Math.min(ROWS_FOR_SIZES, rows());
        for (Batch batch : some) {
            for (int column = 0; column < bytesPerRow.length; column++) {
                bytesPerRow[column] += batch.column(column).valueBytes(0, batch.size()) / rows;
            }
        }
    }

    @Override
    public long rows() {
        return Piece.rows(pieces);
    }

    @Override
    public long storedBytes() {
        return Piece.storedBytes(pieces);
    }

    @Override
    public long decodedBytes(int column) {
        return Math.round(bytesPerRow[column] * rows());
    }

    @Override
    public String describe() {
        return "Arrow, " + files.size() + (files.size() == 1 ? " file, " : " files, ") + types.size() + " columns, "
                + pieces.size() + " record batches, " + rows() + " rows";
    }

    @Override
    public List<Split> splits(long targetBytes) throws IOException {
        BlockHosts hosts = new BlockHosts(conf, files);
        long count = Math.max(1, Math.round((double) storedBytes() / Math.max(1, targetBytes)));
        double shareBytes = (double) storedBytes() / count;
        List<Split> splits = new ArrayList<>();
        List<Piece> share = new ArrayList<>();
        double room = shareBytes;
        for (Piece piece : hosts.groupedByHost(pieces, piece -> piece.source().path())) {
            for (long from = 0; from < piece.to(); ) {
                boolean isLast = splits.size() + 1 == count;
                long fitting = isLast ? piece.to() : (long) Math.ceil(room / piece.bytesPerRow());
                Piece part = piece.withRows(from, Math.min(piece.to(), from + fitting));
                share.add(part);
                from = part.to();
                room -= part.rows() * piece.bytesPerRow();
                if (room <= 0 && !isLast) {
                    splits.add(split(share, hosts));
                    share.clear();
                    room = shareBytes;
                }
            }
        }
        if (!share.isEmpty()) {
            splits.add(split(share, hosts));
        }
        return splits;
    }

    private Split split(List<Piece> share, BlockHosts hosts) throws IOException {
        List<BlockHosts.Extent> extents = new ArrayList<>();
        for (Piece piece : share) {
            extents.add(new BlockHosts.Extent(
                    piece.source().path(), piece.block().offset(), piece.block().end()));
        }
        return new ArrowSplit(types, List.copyOf(share), hosts.holding(extents));
    }

    @Override
    public List<Batch> sample(int rows) throws IOException {
        return sample(rows, SamplePositions.runsFor(rows, MIN_SAMPLE_RUNS));
    }

    private List<Batch> sample(int rows, int runs) throws IOException {
        List<Batch> batches = new ArrayList<>();
        try (BatchReader reader = new PiecesReader(conf, types, only(SamplePositions.choose(rows(), rows, runs)))) {
            reader.drainTo(batches::add);
        }
        return batches;
    }

    private List<Piece> only(RowRanges positions) {
        List<Piece> parts = new ArrayList<>();
        long rowsBefore = 0;
        for (Piece piece : pieces) {
            RowRanges picked = RowRanges.of(piece.from(), piece.to()).pick(positions, rowsBefore);
            for (int range = 0; range < picked.count(); range++) {
                parts.add(piece.withRows(picked.from(range), picked.to(range)));
            }
            rowsBefore += piece.rows();
        }
        return parts;
    }
}
