package io.millrace.formats.parquet.read;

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

    long end() {
        return start + storedBytes;
    }
}
