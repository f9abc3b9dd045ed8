package io.millrace.columnar.shuffle;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.hash.KeyHasher;
import io.millrace.columnar.type.DataType;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Splits a bucket that is too large for memory into files, by another hash of its key. */
public final class PartitionedSpill implements BatchSink {
    public static final int PARTITIONS = 16;

    private final List<Integer> keys;
    private final KeyHasher hasher;
    private final SpillSpace space;
    private final BucketWriter writer;
    private final SpillSpace.@Nullable SpillFile[] files = new SpillSpace.SpillFile[PARTITIONS];

    /** {@code level} is 1 for a bucket of the shuffle, 2 for a partition of such a spill, and so on. */
    public PartitionedSpill(List<DataType> types, List<Integer> keys, int level, long limitBytes, SpillSpace space) {
        this.keys = List.copyOf(keys);
        this.hasher = new KeyHasher(keys.stream().map(types::get).toList(), level, PARTITIONS);
        this.space = space;
        this.writer = new BucketWriter(types, PARTITIONS, limitBytes, this::write);
    }

    @Override
    public void accept(Batch batch) throws IOException {
        space.countSpilled(batch.size());
        writer.add(batch, hasher.buckets(batch.select(keys)));
    }

    /** Call it before reading. */
    @Override
    public void finish() throws IOException {
        writer.flush();
    }

    public long rows() {
        return writer.rows();
    }

    public long rows(int partition) {
        return writer.rows(partition);
    }

    /** Pushes one partition into the sink, without finishing it. This may be repeated. */
    public void read(int partition, BatchSink sink) throws IOException {
        SpillSpace.SpillFile file = files[partition];
        if (file != null) {
            file.readInto(sink);
        }
    }

    public void delete(int partition) throws IOException {
        SpillSpace.SpillFile file = files[partition];
        if (file != null) {
            file.delete();
        }
    }

    private void write(int partition, byte[] block, int length) throws IOException {
        SpillSpace.SpillFile file = files[partition];
        if (file == null) {
            file = space.create();
            files[partition] = file;
        }
        file.write(block, length);
    }
}
