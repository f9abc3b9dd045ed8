package io.millrace.formats.parquet.read;

import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A file as its table sees it: columns are given by their place in the table.
 *
 * @param positions gives the place of each in the file, or a negative number
 */
record TableFile(
        ParquetFile footer,
        IntUnaryOperator positions,
        @Nullable DeletedRows deleted) {
    /** Null if the file lacks the column, or has it with the type that holds only nulls. */
    @Nullable
    Shape shape(int column) {
        int position = positions.applyAsInt(column);
        return position < 0 ? null : footer.schema().shape(position);
    }

    /** How many chunks the column has in each row group. */
    int leaves(int column) {
        int position = positions.applyAsInt(column);
        return position < 0
                ? 0
                : footer.schema().firstLeaf(position + 1) - footer.schema().firstLeaf(position);
    }

    /** Only for a column that has a shape. */
    List<ChunkSummary> chunks(ParquetFile.Group group, int column) {
        int position = positions.applyAsInt(column);
        return group.chunks()
                .subList(footer.schema().firstLeaf(position), footer.schema().firstLeaf(position + 1));
    }
}
