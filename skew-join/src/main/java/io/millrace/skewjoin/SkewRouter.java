package io.millrace.skewjoin;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.hash.BytesIndex;
import io.millrace.columnar.hash.KeyHasher;
import java.io.IOException;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.MapContext;

/**
 * Writes one side's rows from a mapper of a join that {@link SkewPartitioner} has planned. Make one in {@code setup}.
 *
 * <p>Keys match when their serialised bytes do, so both sides need the same key class. The mapper must write the same
 * rows in the same order in every attempt.
 */
public final class SkewRouter<V> {
    private final MapContext<?, ?, JoinKey, V> context;
    private final Side side;
    private final KeyHasher hasher;
    private final BytesIndex plannedKeys;
    private final Dealer dealer;
    private final DataOutputBuffer bytes = new DataOutputBuffer();
    private final JoinKey routed = new JoinKey();

    /** For the map of this context, all of whose rows belong to {@code side}. */
    public SkewRouter(MapContext<?, ?, JoinKey, V> context, Side side) {
        SplitPlan plan = SkewPartitioner.plan(context.getConfiguration());
        this.context = context;
        this.side = side;
        this.hasher = new KeyHasher(SkewPartitioner.KEY_TYPES, 0, plan.hashBuckets());
        this.plannedKeys = new BytesIndex(plan.grids().size());
        for (Batch keys : plan.keys()) {
            plannedKeys.add(BytesColumn.flatten(keys.column(0)), new int[keys.size()]);
        }
        this.dealer = new Dealer(
                side,
                plan.hashBuckets(),
                plan.grids().toArray(SplitPlan.Grid[]::new),
                context.getTaskAttemptID().getTaskID().getId());
    }

    /** Writes the row to each bucket that needs it: one, unless its key is split on the other side. */
    public void write(Writable key, V value) throws IOException, InterruptedException {
        bytes.reset();
        key.write(bytes);
        int planned = plannedKeys.find(bytes.getData(), 0, bytes.getLength());
        if (planned < 0) {
            write(hasher.bucket(bytes.getData(), 0, bytes.getLength()), value);
            return;
        }
        SplitPlan.Grid grid = dealer.grid(planned);
        int part = dealer.nextPart(planned);
        for (int copy = 0; copy < grid.parts(side.other()); copy++) {
            write(grid.bucket(side, part, copy), value);
        }
    }

    private void write(int bucket, V value) throws IOException, InterruptedException {
        routed.set(bucket, bytes.getData(), bytes.getLength(), side);
        context.write(routed, value);
    }
}
