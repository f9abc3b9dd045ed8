package io.millrace.combiners;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.shuffle.PartitionedSpill;
import io.millrace.columnar.shuffle.SpillSpace;
import io.millrace.core.ByteSize;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Merges all the partial states of one bucket into one for each key. States that outgrow memory are spilled by another hash
 * of their key, and each partition is then merged in the same way.
 */
final class BucketAggregator implements BatchSink {
    /** A table this small is kept whatever the budget, since its spill's buffers would take as much. */
    private static final int UNSPILLED_GROUPS = 64;

    private static final long UNSPILLED_BYTES = ByteSize.MIB;

    private final Aggregation aggregation;
    private final long limitBytes;
    private final SpillSpace space;
    private final BatchSink merged;
    private final int level;
    private GroupTable table;
    private @Nullable PartitionedSpill spill;

    BucketAggregator(Aggregation aggregation, long limitBytes, SpillSpace space, BatchSink merged) {
        this(aggregation, limitBytes, space, merged, 1);
    }

    private BucketAggregator(Aggregation aggregation, long limitBytes, SpillSpace space, BatchSink merged, int level) {
        this.aggregation = aggregation;
        this.limitBytes = limitBytes;
        this.space = space;
        this.merged = merged;
        this.level = level;
        this.table = new GroupTable(aggregation);
    }

    @Override
    public void accept(Batch states) throws IOException {
        table.add(states);
        if (table.peakBytes() > limitBytes - spillBufferBytes() && isWorthSplitting()) {
            if (spill == null) {
                spill = new PartitionedSpill(
                        aggregation.stateTypes(), aggregation.stateKeys(), level, spillBufferBytes(), space);
            }
            emptyTableInto(spill);
        }
    }

    @Override
    public void finish() throws IOException {
        emit();
        merged.finish();
    }

    private boolean isWorthSplitting() {
        return table.groups() > (table.peakBytes() > UNSPILLED_BYTES ? 1 : UNSPILLED_GROUPS);
    }

    private void emit() throws IOException {
        if (spill == null) {
            emptyTableInto(merged);
            return;
        }
        emptyTableInto(spill);
        spill.finish();
        for (int partition = 0; partition < PartitionedSpill.PARTITIONS; partition++) {
            BucketAggregator part = new BucketAggregator(aggregation, limitBytes, space, merged, level + 1);
            spill.read(partition, part);
            spill.delete(partition);
            part.emit();
        }
    }

    private long spillBufferBytes() {
        return limitBytes / 8;
    }

    private void emptyTableInto(BatchSink sink) throws IOException {
        table.emit(sink);
        table = new GroupTable(aggregation);
    }
}
