package io.millrace.formats.parquet.read;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.io.WritableUtils;

/** Numbers in as few bytes as each needs, for what is kept or sent of a footer. */
final class Varints {
    private Varints() {}

    static void put(DataOutput out, long... numbers) throws IOException {
        for (long number : numbers) {
            WritableUtils.writeVLong(out, number);
        }
    }

    static long next(DataInput in) throws IOException {
        return WritableUtils.readVLong(in);
    }
}
