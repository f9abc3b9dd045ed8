package io.millrace.formats;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.Schema;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** The files of one input, listed once by the driver. */
public interface Table {
    /** The paths as the user gave them, for messages. */
    String name();

    Schema schema();

    /** The positions of the partition columns, outermost first. */
    default List<Integer> partitionColumns() {
        return List.of();
    }

    /** The roots of file systems that tasks read because the table's log refers to them, whatever its own path is. */
    default List<Path> referredFileSystems() {
        return List.of();
    }

    /**
     * Plans a read.
     *
     * @param columns the columns to return, as indexes into the schema; may be empty
     * @param filter a condition over the whole schema. Rows for which it cannot be true may be skipped; the caller
     *     still applies it to the rows that come back
     */
    Scan scan(List<Integer> columns, @Nullable Expr filter) throws IOException;
}
