package io.millrace.combiners;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.shuffle.PartitionedSpill;
import io.millrace.columnar.shuffle.SpillSpace;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Merges all the partial states of one bucket and finishes them. States that outgrow memory are spilled by another hash
 * of their key, and each partition is then merged in the same way.
 */
public final class BucketAggregator {
    /** So few groups are kept whatever the budget, since splitting them further cannot be relied on to end. */
    private static final int UNSPILLED_GROUPS = 64;

    private final Aggregation aggregation;
    private final long limitBytes;
    private final SpillSpace space;
    private final BatchSink results;
    private final int level;
    private GroupTable table;
    private @Nullable PartitionedSpill spill;

    public BucketAggregator(Aggregation aggregation, long limitBytes, SpillSpace space, BatchSink results) {
        this(aggregation, limitBytes, space, results, 1);
    }

    private BucketAggregator(Aggregation aggregation, long limitBytes, SpillSpace space, BatchSink results, int level) {
        this.aggregation = aggregation;
        this.limitBytes = limitBytes;
        this.space = space;
        this.results = results;
        this.level = level;
        this.table = new GroupTable(aggregation);
    }

    public void add(Batch states) throws IOException {
        table.add(states);
        if (table.peakBytes() > limitBytes - spillBufferBytes() && table.groups() > UNSPILLED_GROUPS) {
            if (spill == null) {
                spill = new PartitionedSpill(
                        aggregation.stateTypes(), aggregation.stateKeys(), level, spillBufferBytes(), space);
            }
            emptyTableInto(spill);
        }
    }

    /** Pushes the bucket's results, without finishing their sink. */
    public void end() throws IOException {
        if (spill == null) {
            emptyTableInto(states -> results.accept(aggregation.finish(states)));
            return;
        }
        emptyTableInto(spill);
        spill.finish();
        for (int partition = 0; partition < PartitionedSpill.PARTITIONS; partition++) {
            BucketAggregator part = new BucketAggregator(aggregation, limitBytes, space, results, level + 1);
            spill.read(partition, part::add);
            spill.delete(partition);
            part.end();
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
