package io.millrace.skewjoin;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchBuffer;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.shuffle.PartitionedSpill;
import io.millrace.columnar.shuffle.SpillSpace;
import io.millrace.core.ByteSize;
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
    private final Duties duties;
    private final Side buildSide;
    private final long limitBytes;
    private final SpillSpace space;
    private final BatchSink results;
    private final int level;
    private final BatchBuffer buffer;
    private final BatchSink buildRows;
    private @Nullable HashJoin inMemory;
    private @Nullable Spills spills;

    private record Spills(PartitionedSpill left, PartitionedSpill right) {
        PartitionedSpill of(Side side) {
            return side.of(left, right);
        }
    }

    public BucketJoin(
            JoinSpec spec, Duties duties, Side buildSide, long limitBytes, SpillSpace space, BatchSink results) {
        this(spec, duties, buildSide, limitBytes, space, results, 1);
    }

    private BucketJoin(
            JoinSpec spec,
            Duties duties,
            Side buildSide,
            long limitBytes,
            SpillSpace space,
            BatchSink results,
            int level) {
        this.spec = spec;
        this.duties = duties;
        this.buildSide = buildSide;
        this.limitBytes = limitBytes;
        this.space = space;
        this.results = results;
        this.level = level;
        this.buffer = new BatchBuffer(spec.input(buildSide).types());
        // Each map has dropped its own repeats of a key, but not those of other maps.
        this.buildRows = buildSide == Side.RIGHT && spec.needsOnlyRightKeys()
                ? new DistinctKeys(spec.right(), Math.min(limitBytes / 8, ByteSize.MIB), this::hold)
                : this::hold;
    }

    public void addBuild(Batch batch) throws IOException {
        buildRows.accept(batch);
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

    private void hold(Batch batch) throws IOException {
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

    private HashJoin inMemory() {
        if (inMemory == null) {
            inMemory = joinWith(duties, buildSide, buffer);
        }
        return inMemory;
    }

    private HashJoin joinWith(Duties owed, Side side, BatchBuffer rows) {
        return new HashJoin(spec, owed, side, new JoinTable(spec.input(side), rows), space.task(), results);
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
            joinByLoads(spilled, partition, smaller);
            return;
        }
        BucketJoin part = new BucketJoin(spec, duties, smaller, limitBytes, space, results, level + 1);
        spilled.of(smaller).read(partition, part::addBuild);
        spilled.of(smaller.other()).read(partition, part::addProbe);
        part.end();
    }

    /**
     * Each load meets the whole other side, so only the loaded side can be judged. If both must be, the first pass
     * gives the pairs and judges one, and a second pass loads and judges the other.
     */
    private void joinByLoads(Spills spilled, int partition, Side smaller) throws IOException {
        Side first = duties.judges(smaller.other()) ? smaller.other() : smaller;
        Side second = first.other();
        pass(spilled, partition, first, duties.with(second, Duties.Singles.NONE));
        if (duties.judges(second)) {
            pass(spilled, partition, second, Duties.only(second, duties.singles(second)));
        }
    }

    private void pass(Spills spilled, int partition, Side loaded, Duties owed) throws IOException {
        BatchBuffer load = new BatchBuffer(spec.input(loaded).types());
        BatchSink loader = new BatchSink() {
            @Override
            public void accept(Batch batch) throws IOException {
                load.add(batch);
                if (isFull(loaded, load)) {
                    finish();
                }
            }

            @Override
            public void finish() throws IOException {
                if (load.rows() > 0) {
                    HashJoin join = joinWith(owed, loaded, load);
                    spilled.of(loaded.other()).read(partition, join);
                    join.end();
                }
            }
        };
        spilled.of(loaded).read(partition, loader);
        loader.finish();
    }
}
