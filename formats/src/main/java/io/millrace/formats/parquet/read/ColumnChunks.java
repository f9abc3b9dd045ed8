package io.millrace.formats.parquet.read;

import java.util.List;

/** One column of one row group: a single chunk, or one for each primitive of a nested column. */
record ColumnChunks(Shape shape, List<Chunk> leaves) {
    long storedBytes() {
        long bytes = 0;
        for (Chunk leaf : leaves) {
            bytes += leaf.storedBytes();
        }
        return bytes;
    }
}
