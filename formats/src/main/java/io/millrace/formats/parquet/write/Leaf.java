package io.millrace.formats.parquet.write;

import io.millrace.columnar.batch.Column;
import org.jspecify.annotations.Nullable;

/**
 * What one batch holds for one chunk: a flat column, or the levels and values of a primitive inside a nested one.
 *
 * @param values a flat column as it is; otherwise only the values that are not null
 */
record Leaf(Column values, @Nullable Nesting nesting) {
    /** The levels of each entry, and each row's first entry and first value. One past the last row gives the totals. */
    record Nesting(int[] repetitions, int[] definitions, int[] firstEntries, int[] firstValues) {}

    int firstEntry(int row) {
        return nesting == null ? row : nesting.firstEntries()[row];
    }

    int firstValue(int row) {
        return nesting == null ? row : nesting.firstValues()[row];
    }

    int entries(int from, int to) {
        return firstEntry(to) - firstEntry(from);
    }
}
