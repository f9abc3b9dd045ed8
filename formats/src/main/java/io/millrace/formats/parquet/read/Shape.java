package io.millrace.formats.parquet.read;

import io.millrace.columnar.type.DataType;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one file stores a column, or a part of a nested one. Old layouts of lists and maps are already resolved, so each
 * list or map adds one repetition and one definition level for its children.
 *
 * @param type what the values mean in this file; the table's type may be wider
 * @param definedAt the least definition level at which it is not null
 * @param stored present for a primitive
 */
record Shape(
        DataType type,
        int definedAt,
        List<Shape> children,
        @Nullable StoredColumn stored) implements Serializable {
    /** The primitives, in the order of their chunks. */
    List<StoredColumn> leaves() {
        if (stored != null) {
            return List.of(stored);
        }
        List<StoredColumn> leaves = new ArrayList<>();
        for (Shape child : children) {
            leaves.addAll(child.leaves());
        }
        return leaves;
    }
}
