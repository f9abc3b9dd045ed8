package io.millrace.formats.parquet.read;

import org.jspecify.annotations.Nullable;

/**
 * What statistics say of one column of a whole file. Bounds are boxed as {@code Values} boxes them, except that text
 * is bytes. They need not be values of the column, and they say nothing about NaN.
 *
 * @param nulls negative if unknown
 */
public record ColumnBounds(@Nullable Object min, @Nullable Object max, long nulls) {
    public static final ColumnBounds UNKNOWN = new ColumnBounds(null, null, Zone.UNKNOWN);
}
