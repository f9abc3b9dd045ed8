package io.millrace.formats.parquet.read;

import io.millrace.formats.RowRanges;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Cuts a scan into consecutive shares of equal work. */
final class EvenShares {
    /** A cut inside a row group reads its dictionaries and one page twice. This much imbalance is accepted instead. */
    private static final double TOLERANCE = 0.01;

    /** The driver and a task hold a share's pieces, so it ends with the file that takes them to about 30 MB. */
    private static final long MOST_CHUNKS = 1 << 18;

    private final int columns;
    private final long count;
    private final double shareWork;
    private final List<RowRanges> shares = new ArrayList<>();
    private long nextCut = 1;
    private long shareStart;
    private long shareChunks;
    private long rowsBefore;
    private double workBefore;

    private EvenShares(long rows, long storedBytes, int columns, long targetBytes) {
        this.columns = columns;
        count = Math.max(1, Math.min(Math.round((double) storedBytes / Math.max(1, targetBytes)), rows));
        shareWork = work(rows, storedBytes) / count;
    }

    /** The numbers of each share's rows. */
    static List<RowRanges> cut(ScannedRows rows, long storedBytes, int columns, long targetBytes) throws IOException {
        EvenShares cutter = new EvenShares(rows.count(), storedBytes, columns, targetBytes);
        for (FileScan file : rows.files()) {
            cutter.pass(file);
        }
        cutter.cutAt(rows.count());
        return cutter.shares;
    }

    private void pass(FileScan file) throws IOException {
        if (isCutWithin(work(file.rows(), file.storedBytes()))) {
            for (Piece piece : file.pieces()) {
                pass(piece.ranges().rows(), piece.storedBytes());
            }
        } else {
            pass(file.rows(), file.storedBytes());
        }
        shareChunks += file.chunks();
        if (shareChunks >= MOST_CHUNKS) {
            cutAt(rowsBefore);
        }
    }

    private void pass(long rows, long storedBytes) {
        double work = work(rows, storedBytes);
        for (; isCutWithin(work); nextCut++) {
            cutAt(rowsBefore + cutRow(nextCut * shareWork - workBefore, work, rows));
        }
        rowsBefore += rows;
        workBefore += work;
    }

    private boolean isCutWithin(double work) {
        return nextCut < count && nextCut * shareWork <= workBefore + work;
    }

    /** Rows cost time however well they compress, so each value counts as a byte more. */
    private double work(long rows, long storedBytes) {
        return storedBytes + (double) rows * (columns + 1);
    }

    private long cutRow(double workBeforeCut, double work, long rows) {
        if (Math.min(workBeforeCut, work - workBeforeCut) <= TOLERANCE * shareWork) {
            return workBeforeCut < work / 2 ? 0 : rows;
        }
        return Math.round(workBeforeCut / work * rows);
    }

    private void cutAt(long row) {
        if (row > shareStart) {
            shares.add(RowRanges.of(shareStart, row));
            shareStart = row;
            shareChunks = 0;
        }
    }
}
