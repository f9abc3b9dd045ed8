package io.millrace.skewjoin;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.hash.KeyHasher;
import io.millrace.columnar.hash.KeyTable;
import io.millrace.columnar.shuffle.BucketWriter;
import io.millrace.core.Metric;
import io.millrace.core.Metrics;
import java.io.IOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Sends one side's rows to the buckets of a {@link SplitPlan}. */
public final class JoinRouter implements BatchSink {
    private final Side side;
    private final List<Integer> keyColumns;
    private final boolean keepsNullKeys;
    private final KeyHasher hasher;
    private final KeyTable.@Nullable Cursor plannedKeys;
    private final Dealer dealer;
    private final BucketWriter writer;
    private final Metrics metrics;

    /** {@code splitIndex} numbers the splits of this side. */
    public JoinRouter(JoinSpec spec, Side side, SplitPlan plan, int splitIndex, BucketWriter writer, Metrics metrics) {
        this.side = side;
        this.keyColumns = spec.input(side).keys();
        this.keepsNullKeys = spec.type().preserves(side);
        this.hasher = new KeyHasher(spec.input(side).keyTypes(), 0, plan.hashBuckets());
        this.writer = writer;
        this.metrics = metrics;

        KeyTable table = new KeyTable(spec.input(side).keyTypes(), plan.grids().size());
        SplitPlan.Grid[] gridOfKey = new SplitPlan.Grid[plan.grids().size()];
        Iterator<SplitPlan.Grid> grids = plan.grids().iterator();
        for (Batch keys : plan.keys()) {
            for (int key : table.add(keys)) {
                gridOfKey[key] = grids.next();
            }
        }
        this.plannedKeys = gridOfKey.length == 0 ? null : table.finder();
        this.dealer = new Dealer(side, plan.hashBuckets(), gridOfKey, splitIndex);
    }

    @Override
    public void accept(Batch batch) throws IOException {
        Batch keys = batch.select(keyColumns);
        int[] buckets = hasher.buckets(keys);
        boolean[] nulls = Columns.anyNull(keys.columns());
        for (int row = 0; nulls != null && row < buckets.length; row++) {
            if (nulls[row]) {
                buckets[row] = keepsNullKeys ? dealer.nextNullBucket() : BucketWriter.DROP;
            }
        }
        if (plannedKeys != null) {
            dealPlannedKeys(batch, plannedKeys.ids(keys), buckets);
        }
        writer.add(batch, buckets);
    }

    @Override
    public void finish() throws IOException {
        writer.flush();
    }

    /** The numbers of the rows whose key has a grid that passes the test. */
    int[] rowsIn(Batch batch, Predicate<SplitPlan.Grid> test) {
        int[] keyOfRow = requireNonNull(plannedKeys).ids(batch.select(keyColumns));
        int[] rows = new int[keyOfRow.length];
        int count = 0;
        for (int row = 0; row < rows.length; row++) {
            rows[count] = row;
            count += keyOfRow[row] >= 0 && test.test(dealer.grid(keyOfRow[row])) ? 1 : 0;
        }
        return Arrays.copyOf(rows, count);
    }

    /** Sets the bucket of each planned row's first copy, and writes the others. */
    private void dealPlannedKeys(Batch batch, int[] keyOfRow, int[] buckets) throws IOException {
        int[] copiedRows = new int[buckets.length];
        int copied = 0;
        int hotRows = 0;
        for (int row = 0; row < buckets.length; row++) {
            int key = keyOfRow[row];
            if (key >= 0) {
                SplitPlan.Grid grid = dealer.grid(key);
                buckets[row] = grid.bucket(side, dealer.nextPart(key), 0);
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
                SplitPlan.Grid grid = dealer.grid(keyOfRow[row]);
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
