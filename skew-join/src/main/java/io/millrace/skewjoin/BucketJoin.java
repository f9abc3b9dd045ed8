package io.millrace.skewjoin;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchBuffer;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.shuffle.PartitionedSpill;
import io.millrace.columnar.shuffle.SpillSpace;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Joins one bucket within a memory limit: all its build batches, then all its probe batches, then {@link #end()}.
 *
 * <p>A build side that outgrows memory sends both sides to disk, split by another hash, and each pair of partitions is
 * joined in the same way. A partition that splitting does not shrink, as with one large key, is joined a memory load at
 * a time.
 */
public final class BucketJoin {
    /** So few rows are kept whatever the budget, as a batch of them is in memory anyway. */
    private static final int UNSPILLED_ROWS = 64;

    private final JoinSpec spec;
    private final Side buildSide;
    private final long limitBytes;
    private final SpillSpace space;
    private final BatchSink results;
    private final int level;
    private final BatchBuffer buffer;
    private @Nullable HashJoin inMemory;
    private @Nullable Spills spills;

    private record Spills(PartitionedSpill left, PartitionedSpill right) {
        PartitionedSpill of(Side side) {
            return side.of(left, right);
        }
    }

    public BucketJoin(JoinSpec spec, Side buildSide, long limitBytes, SpillSpace space, BatchSink results) {
        this(spec, buildSide, limitBytes, space, results, 1);
    }

    private BucketJoin(JoinSpec spec, Side buildSide, long limitBytes, SpillSpace space, BatchSink results, int level) {
        this.spec = spec;
        this.buildSide = buildSide;
        this.limitBytes = limitBytes;
        this.space = space;
        this.results = results;
        this.level = level;
        this.buffer = new BatchBuffer(spec.input(buildSide).types());
    }

    public void addBuild(Batch batch) throws IOException {
        if (spills != null) {
            spills.of(buildSide).accept(batch);
            return;
        }
        buffer.add(batch);
        if (isFull(buildSide, buffer)) {
            spills = new Spills(newSpill(spec.left()), newSpill(spec.right()));
            for (Batch held : buffer.batches()) {
                spills.of(buildSide).accept(held);
            }
            buffer.clear();
        }
    }

    public void addProbe(Batch batch) throws IOException {
        (spills == null ? inMemory() : spills.of(buildSide.other())).accept(batch);
    }

    /** Pushes the bucket's remaining results, without finishing their sink. */
    public void end() throws IOException {
        if (spills == null) {
            inMemory().end();
            return;
        }
        spills.left().finish();
        spills.right().finish();
        for (int partition = 0; partition < PartitionedSpill.PARTITIONS; partition++) {
            joinPartition(spills, partition);
            spills.left().delete(partition);
            spills.right().delete(partition);
        }
    }

    private HashJoin inMemory() {
        if (inMemory == null) {
            inMemory = joinWith(buildSide, buffer);
        }
        return inMemory;
    }

    private HashJoin joinWith(Side side, BatchBuffer rows) {
        return new HashJoin(spec, side, new JoinTable(spec.input(side), rows), results);
    }

    private boolean isFull(Side side, BatchBuffer rows) {
        return rows.rows() > UNSPILLED_ROWS
                && JoinTable.peakBytes(spec.input(side), rows.rows(), rows.retainedBytes()) > limitBytes;
    }

    private PartitionedSpill newSpill(JoinSpec.Input input) {
        return new PartitionedSpill(input.types(), input.keys(), level, limitBytes / 4, space);
    }

    private void joinPartition(Spills spilled, int partition) throws IOException {
        Side smaller = spilled.left().rows(partition) < spilled.right().rows(partition) ? Side.LEFT : Side.RIGHT;
        if (spilled.of(smaller).rows(partition) > 0.9 * spilled.of(buildSide).rows()) {
            joinByLoads(spilled, partition, spec.type().preserves(smaller.other()) ? smaller.other() : smaller);
            return;
        }
        BucketJoin part = new BucketJoin(spec, smaller, limitBytes, space, results, level + 1);
        spilled.of(smaller).read(partition, part::addBuild);
        spilled.of(smaller.other()).read(partition, part::addProbe);
        part.end();
    }

    /** Each load meets the whole other side, so a preserved side must be the loaded one: then its padding is right. */
    private void joinByLoads(Spills spilled, int partition, Side loaded) throws IOException {
        BatchBuffer load = new BatchBuffer(spec.input(loaded).types());
        spilled.of(loaded).read(partition, batch -> {
            load.add(batch);
            if (isFull(loaded, load)) {
                joinLoad(spilled, partition, loaded, load);
            }
        });
        if (load.rows() > 0) {
            joinLoad(spilled, partition, loaded, load);
        }
    }

    private void joinLoad(Spills spilled, int partition, Side loaded, BatchBuffer load) throws IOException {
        HashJoin join = joinWith(loaded, load);
        spilled.of(loaded.other()).read(partition, join);
        join.end();
    }
}
