package io.millrace.skewjoin;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.hash.KeyHasher;
import io.millrace.columnar.hash.KeyTable;
import io.millrace.columnar.shuffle.BucketWriter;
import io.millrace.core.Metric;
import io.millrace.core.Metrics;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;

/**
 * Sends one side's rows to the buckets of a {@link SplitPlan}.
 *
 * <p>Rows of a planned key, and preserved rows with a null key, are dealt in turn. The turn follows from the row's
 * position in its split alone, so a second attempt of a map deals as the first did, whatever its memory.
 */
public final class JoinRouter implements BatchSink {
    private final SplitPlan plan;
    private final Side side;
    private final List<Integer> keyColumns;
    private final boolean keepsNullKeys;
    private final KeyHasher hasher;
    private final KeyTable.Cursor plannedKeys;
    private final SplitPlan.Grid[] gridOfKey;
    private final int[] nextPartOfKey;
    private final BucketWriter writer;
    private final Metrics metrics;
    private int nextNullBucket;

    /** {@code splitIndex} staggers the dealing, so that many small splits do not all start at one bucket. */
    public JoinRouter(JoinSpec spec, Side side, SplitPlan plan, int splitIndex, BucketWriter writer, Metrics metrics) {
        this.plan = plan;
        this.side = side;
        this.keyColumns = spec.input(side).keys();
        this.keepsNullKeys = spec.type().preserves(side);
        this.hasher = new KeyHasher(spec.input(side).keyTypes(), 0, plan.hashBuckets());
        this.writer = writer;
        this.metrics = metrics;
        this.nextNullBucket = splitIndex % plan.hashBuckets();

        KeyTable table = new KeyTable(spec.input(side).keyTypes(), plan.grids().size());
        gridOfKey = new SplitPlan.Grid[plan.grids().size()];
        nextPartOfKey = new int[gridOfKey.length];
        Iterator<SplitPlan.Grid> grids = plan.grids().iterator();
        for (Batch keys : plan.keys()) {
            for (int key : table.add(keys)) {
                gridOfKey[key] = grids.next();
                nextPartOfKey[key] = splitIndex % gridOfKey[key].parts(side);
            }
        }
        plannedKeys = table.finder();
    }

    @Override
    public void accept(Batch batch) throws IOException {
        Batch keys = batch.select(keyColumns);
        int[] buckets = hasher.buckets(keys);
        boolean[] nulls = Columns.anyNull(keys.columns());
        if (nulls != null) {
            dealNullKeys(nulls, buckets);
        }
        if (gridOfKey.length > 0) {
            dealPlannedKeys(batch, plannedKeys.ids(keys), buckets);
        }
        writer.add(batch, buckets);
    }

    @Override
    public void finish() throws IOException {
        writer.flush();
        metrics.add(Metric.SHUFFLED_ROWS, writer.rows());
    }

    private void dealNullKeys(boolean[] nulls, int[] buckets) {
        for (int row = 0; row < buckets.length; row++) {
            if (nulls[row]) {
                buckets[row] = keepsNullKeys ? nextNullBucket : BucketWriter.DROP;
                nextNullBucket = (nextNullBucket + 1) % plan.hashBuckets();
            }
        }
    }

    /** Sets the bucket of each planned row's first copy, and writes the others. */
    private void dealPlannedKeys(Batch batch, int[] keyOfRow, int[] buckets) throws IOException {
        int[] copiedRows = new int[buckets.length];
        int copied = 0;
        int hotRows = 0;
        for (int row = 0; row < buckets.length; row++) {
            int key = keyOfRow[row];
            if (key >= 0) {
                SplitPlan.Grid grid = gridOfKey[key];
                int part = nextPartOfKey[key];
                nextPartOfKey[key] = part + 1 == grid.parts(side) ? 0 : part + 1;
                buckets[row] = grid.bucket(side, part, 0);
                hotRows += grid.cells() > 1 ? 1 : 0;
                if (grid.parts(side.other()) > 1) {
                    copiedRows[copied++] = row;
                }
            }
        }
        metrics.add(Metric.HOT_KEY_ROWS, hotRows);

        // Each round writes one more copy of every row that still needs one, so no batch outgrows the input's.
        for (int copy = 1; copied > 0; copy++) {
            Batch copies = batch.gather(copiedRows, 0, copied);
            int[] copyBuckets = new int[copied];
            int remaining = 0;
            for (int i = 0; i < copyBuckets.length; i++) {
                int row = copiedRows[i];
                SplitPlan.Grid grid = gridOfKey[keyOfRow[row]];
                copyBuckets[i] = buckets[row] + grid.bucket(side, 0, copy) - grid.firstBucket();
                if (copy + 1 < grid.parts(side.other())) {
                    copiedRows[remaining++] = row;
                }
            }
            writer.add(copies, copyBuckets);
            copied = remaining;
        }
    }
}
