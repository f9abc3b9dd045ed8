package io.millrace.columnar.block;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.PresentValues;
import org.jspecify.annotations.Nullable;

/** The rows of one column, in a form that {@link BlockEncoder} takes. */
public sealed interface Encodable {
    /** An ordinary column. */
    record Whole(Column column) implements Encodable {}

    /** The values of the listed rows, which ascend. All other rows are null. */
    record Sparse(int[] rows, Encodable values) implements Encodable {
        int valuesBefore(int row) {
            return PresentValues.firstFrom(rows, 0, rows.length, row);
        }
    }

    /**
     * Strings that still lie in the arrays in which they came, so that they are copied only once.
     *
     * @param offsets what they would be if the strings lay end to end
     */
    record Scattered(byte[][] arrays, int[] starts, int[] offsets, boolean @Nullable [] nulls) implements Encodable {}
}
