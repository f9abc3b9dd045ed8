package io.millrace.jobs.internal;

import io.millrace.formats.Split;
import io.millrace.formats.mapreduce.Serialized;
import io.millrace.jobs.stage.BlockSplit;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;

/** One map's work: a split of one of the stage's inputs. */
public final class StageSplit extends MapSplit {
    private int input;
    private int index;
    private Split split;

    /** For Hadoop, which then calls {@link #readFields}. */
    public StageSplit() {
        this(0, 0, new BlockSplit(List.of()));
    }

    /** {@code index} numbers the splits of one side of the shuffle, or without one all splits, in the driver's order. */
    public StageSplit(int input, int index, Split split) {
        this.input = input;
        this.index = index;
        this.split = split;
    }

    public int input() {
        return input;
    }

    public int index() {
        return index;
    }

    public Split split() {
        return split;
    }

    @Override
    public long getLength() {
        return split.storedBytes();
    }

    @Override
    public String[] getLocations() {
        return split.hosts().toArray(String[]::new);
    }

    @Override
    public void write(DataOutput out) throws IOException {
        out.writeInt(input);
        out.writeInt(index);
        Serialized.write(out, split);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
        input = in.readInt();
        index = in.readInt();
        split = Serialized.read(in, Split.class);
    }

    @Override
    public String toString() {
        return "split " + index + " of input " + input;
    }
}
