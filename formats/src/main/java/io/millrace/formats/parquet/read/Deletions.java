package io.millrace.formats.parquet.read;

import io.millrace.columnar.batch.Batch;
import java.util.PrimitiveIterator;

/**
 * The deleted rows as they bear on one row group.
 *
 * @param firstRow the position in the file of the group's first row
 */
record Deletions(DeletedRows rows, long firstRow) {
    /** Drops the deleted rows from the batches of one row group, which must come in order. */
    static final class Dropper {
        private final PrimitiveIterator.OfLong positions;
        private final long firstRow;
        private long nextDeleted = -1;

        Dropper(DeletedRows.Positions positions, long firstRow) {
            this.positions = positions.iterator();
            this.firstRow = firstRow;
        }

        /** @param endRow the row of the group that follows the batch */
        Batch apply(Batch batch, long endRow) {
            long start = firstRow + endRow - batch.size();
            while (nextDeleted < start) {
                advance();
            }
            if (nextDeleted >= start + batch.size()) {
                return batch;
            }
            int[] kept = new int[batch.size()];
            int count = 0;
            for (int row = 0; row < kept.length; row++) {
                if (start + row == nextDeleted) {
                    advance();
                } else {
                    kept[count++] = row;
                }
            }
            return batch.gather(kept, 0, count);
        }

        private void advance() {
            nextDeleted = positions.hasNext() ? positions.nextLong() : Long.MAX_VALUE;
        }
    }
}
