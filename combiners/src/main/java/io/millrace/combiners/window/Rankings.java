package io.millrace.combiners.window;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.LongColumn;
import java.util.function.IntToDoubleFunction;

/** The functions that depend only on where a row stands in its partition. */
final class Rankings {
    private Rankings() {}

    static Column rowNumber(Page page) {
        return column(page.each(row -> page.first() + row - page.partitionStart()[row] + 1));
    }

    static Column rank(Page page) {
        return column(page.each(row -> page.peersStart()[row] - page.partitionStart()[row] + 1));
    }

    static Evaluator denseRank() {
        return new Evaluator() {
            private long rank;

            @Override
            public Column evaluate(Page page) {
                long[] ranks = new long[page.size()];
                for (int row = 0; row < ranks.length; row++) {
                    long position = page.first() + row;
                    rank = position == page.partitionStart()[row] ? 0 : rank;
                    rank += position == page.peersStart()[row] ? 1 : 0;
                    ranks[row] = rank;
                }
                return column(ranks);
            }
        };
    }

    static Column percentRank(Page page) {
        return doubles(
                page,
                row -> (double) (page.peersStart()[row] - page.partitionStart()[row])
                        / Math.max(1, size(page, row) - 1));
    }

    static Column cumulativeDistribution(Page page) {
        return doubles(page, row -> (double) (page.peersEnd()[row] - page.partitionStart()[row]) / size(page, row));
    }

    /** The first tiles are a row larger, if the rows do not divide evenly. */
    static Column tile(Page page, long tiles) {
        return column(page.each(row -> {
            long index = page.first() + row - page.partitionStart()[row];
            long small = size(page, row) / tiles;
            long largeTiles = size(page, row) % tiles;
            return 1 + (index < largeTiles * (small + 1) ? index / (small + 1) : (index - largeTiles) / small);
        }));
    }

    private static long size(Page page, int row) {
        return page.partitionEnd()[row] - page.partitionStart()[row];
    }

    private static Column doubles(Page page, IntToDoubleFunction valueOfRow) {
        return column(page.each(row -> Double.doubleToRawLongBits(valueOfRow.applyAsDouble(row))));
    }

    private static Column column(long[] values) {
        return new LongColumn(values.length, values, null);
    }
}
