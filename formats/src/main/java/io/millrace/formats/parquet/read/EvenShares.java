package io.millrace.formats.parquet.read;

import io.millrace.formats.RowRanges;
import java.util.ArrayList;
import java.util.List;

/** Cuts a scan into consecutive shares of equal work. */
final class EvenShares {
    /** A cut inside a row group reads its dictionaries and one page twice. This much imbalance is accepted instead. */
    private static final double TOLERANCE = 0.01;

    private EvenShares() {}

    static List<List<Piece>> cut(List<Piece> pieces, long targetBytes) {
        long wanted = Math.round((double) Piece.storedBytes(pieces) / Math.max(1, targetBytes));
        long count = Math.max(1, Math.min(wanted, Piece.rows(pieces)));
        double shareWork = 0;
        for (Piece piece : pieces) {
            shareWork += work(piece) / count;
        }
        List<List<Piece>> shares = new ArrayList<>();
        List<Piece> share = new ArrayList<>();
        double workBefore = 0;
        long nextCut = 1;
        for (Piece piece : pieces) {
            long rows = piece.ranges().rows();
            double work = work(piece);
            long from = 0;
            for (; nextCut < count && nextCut * shareWork <= workBefore + work; nextCut++) {
                long to = cutRow(nextCut * shareWork - workBefore, work, rows, TOLERANCE * shareWork);
                addRows(share, piece, from, to);
                from = Math.max(from, to);
                if (!share.isEmpty()) {
                    shares.add(share);
                    share = new ArrayList<>();
                }
            }
            addRows(share, piece, from, rows);
            workBefore += work;
        }
        if (!share.isEmpty()) {
            shares.add(share);
        }
        return shares;
    }

    /** Rows cost time however well they compress, so each value counts as a byte more. */
    private static double work(Piece piece) {
        return piece.storedBytes() + (double) piece.ranges().rows() * (piece.columns().length + 1);
    }

    private static long cutRow(double workBeforeCut, double work, long rows, double tolerance) {
        if (Math.min(workBeforeCut, work - workBeforeCut) <= tolerance) {
            return workBeforeCut < work / 2 ? 0 : rows;
        }
        return Math.round(workBeforeCut / work * rows);
    }

    private static void addRows(List<Piece> share, Piece piece, long from, long to) {
        if (from < to) {
            share.add(piece.withRanges(piece.ranges().pick(RowRanges.of(from, to), 0)));
        }
    }
}
