package io.millrace.formats.mapreduce;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.type.Schema;
import io.millrace.formats.Split;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.InputSplit;
import org.jspecify.annotations.Nullable;

/** One map's share of a table, with the names and types of the columns that it gets. */
public final class BatchSplit extends InputSplit implements Writable {
    private Schema schema = Schema.of();
    private @Nullable Split split;

    /** For Hadoop, which then calls {@link #readFields}. */
    public BatchSplit() {}

    BatchSplit(Schema schema, Split split) {
        this.schema = schema;
        this.split = split;
    }

    public Schema schema() {
        return schema;
    }

    Split split() {
        return requireNonNull(split, "readFields has not been called");
    }

    @Override
    public long getLength() {
        return split().storedBytes();
    }

    @Override
    public String[] getLocations() {
        return split().hosts().toArray(String[]::new);
    }

    @Override
    public void write(DataOutput out) throws IOException {
        Serialized.write(out, schema);
        Serialized.write(out, split());
    }

    @Override
    public void readFields(DataInput in) throws IOException {
        schema = Serialized.read(in, Schema.class);
        split = Serialized.read(in, Split.class);
    }
}
