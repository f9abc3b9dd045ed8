package io.millrace.formats.parquet.read;

import java.io.Serializable;

/**
 * Where one column of one row group lies. This is all that a task needs of the footer.
 *
 * @param offsetIndexLength 0 if the chunk has no offset index
 */
record Chunk(
        StoredColumn column,
        Codec codec,
        long start,
        long storedBytes,
        long uncompressedBytes,
        long offsetIndexStart,
        int offsetIndexLength)
        implements Serializable {
    long end() {
        return start + storedBytes;
    }
}
