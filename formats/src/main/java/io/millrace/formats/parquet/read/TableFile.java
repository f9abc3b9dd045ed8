package io.millrace.formats.parquet.read;

import io.millrace.formats.MergedSchema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A file as its table sees it: columns are given by their place in the table.
 *
 * @param number its place among the files that were merged
 */
record TableFile(ParquetFile footer, MergedSchema merged, int number) {
    /** Null if the file lacks the column, or has it with the type that holds only nulls. */
    @Nullable
    Shape shape(int column) {
        int position = merged.position(number, column);
        return position < 0 ? null : footer.schema().shape(position);
    }

    /** Only for a column that has a shape. */
    List<ChunkSummary> chunks(ParquetFile.Group group, int column) {
        int position = merged.position(number, column);
        return group.chunks()
                .subList(footer.schema().firstLeaf(position), footer.schema().firstLeaf(position + 1));
    }
}
