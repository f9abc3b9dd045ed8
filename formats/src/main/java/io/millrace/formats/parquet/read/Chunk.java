package io.millrace.formats.parquet.read;

import static io.millrace.formats.parquet.read.Varints.next;
import static io.millrace.formats.parquet.read.Varints.put;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * Where one primitive of one row group lies. This is all that a task needs of the footer.
 *
 * @param values its entries, nulls included: one a row, unless it lies in a list or a map
 * @param offsetIndexLength 0 if the chunk has no offset index
 */
record Chunk(
        StoredColumn column,
        long values,
        long start,
        long storedBytes,
        long uncompressedBytes,
        long offsetIndexStart,
        int offsetIndexLength,
        Codec codec) {

    static Chunk read(StoredColumn column, DataInput in) throws IOException {
        return new Chunk(
                column,
                next(in),
                next(in),
                next(in),
                next(in),
                next(in),
                (int) next(in),
                Codec.values()[(int) next(in)]);
    }

    /** Writes all but the column, which many chunks share. */
    void write(DataOutput out) throws IOException {
        put(out, values, start, storedBytes, uncompressedBytes, offsetIndexStart, offsetIndexLength, codec.ordinal());
    }

    long end() {
        return start + storedBytes;
    }
}
