package io.millrace.formats.parquet.write;

/**
 * How large one column's open page and dictionary may grow. With enough memory these are parquet-java's defaults.
 *
 * @param dictionaryHeapBytes counts the hash table too
 */
record ColumnLimits(int pageRows, int pageBytes, int dictionaryBytes, long dictionaryHeapBytes) {
    /** Buffers and tables double as they grow, and a page may overshoot by a run of values, hence the wide margins. */
    static ColumnLimits within(long shareBytes) {
        return new ColumnLimits(
                (int) Math.min(20_000, shareBytes / 128),
                (int) Math.min(1 << 20, shareBytes / 16),
                1 << 20,
                shareBytes / 4);
    }
}
