package io.millrace.jobs.internal;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** All of a stage's splits, and what the one map that runs the stage may use. */
public final class WholeStageSplit extends MapSplit {
    private final List<StageSplit> splits;
    private int threads;
    private long shuffleHeapBytes;

    /** For Hadoop, which then calls {@link #readFields}. */
    public WholeStageSplit() {
        this(List.of(), 0, 0);
    }

    public WholeStageSplit(List<StageSplit> splits, int threads, long shuffleHeapBytes) {
        this.splits = new ArrayList<>(splits);
        this.threads = threads;
        this.shuffleHeapBytes = shuffleHeapBytes;
    }

    List<StageSplit> splits() {
        return splits;
    }

    int threads() {
        return threads;
    }

    ShuffleRoom room() {
        return new ShuffleRoom(shuffleHeapBytes, true);
    }

    @Override
    public long getLength() {
        return splits.stream().mapToLong(StageSplit::getLength).sum();
    }

    /** An application master is placed before anyone reads this. */
    @Override
    public String[] getLocations() {
        return new String[0];
    }

    @Override
    public void write(DataOutput out) throws IOException {
        out.writeInt(threads);
        out.writeLong(shuffleHeapBytes);
        out.writeInt(splits.size());
        for (StageSplit split : splits) {
            split.write(out);
        }
    }

    @Override
    public void readFields(DataInput in) throws IOException {
        threads = in.readInt();
        shuffleHeapBytes = in.readLong();
        for (int left = in.readInt(); left > 0; left--) {
            StageSplit split = new StageSplit();
            split.readFields(in);
            splits.add(split);
        }
    }

    @Override
    public String toString() {
        return splits.size() + " splits on " + threads + " threads";
    }
}
