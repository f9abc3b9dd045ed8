package io.millrace.formats.layout;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ByteSize;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.PartitionPruning;
import io.millrace.formats.WriteOptions;
import io.millrace.formats.output.Attendant;
import io.millrace.formats.output.Publisher;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A better layout for a table's files, planned from what they are now. */
public interface Optimization {
    /** The setting of the decision that says what was done. */
    String OUTCOME = "optimize";

    long DEFAULT_TARGET_BYTES = 256 * ByteSize.MIB;

    /**
     * What the user asked for.
     *
     * @param clusterBy names of columns; none only to pack
     * @param where chooses partitions
     */
    record Request(List<String> clusterBy, @Nullable Expr where, long targetBytes) {
        public Request {
            clusterBy = List.copyOf(clusterBy);
        }

        /** The condition, once it is known to read only these columns. */
        public @Nullable Expr partitionCondition(Schema table, List<Integer> partitionColumns) {
            if (where != null && !PartitionPruning.usesOnly(where, partitionColumns::contains)) {
                throw new MillraceException(
                        ErrorCode.INVALID_OPTION,
                        "--where chooses whole partitions to optimize, "
                                + (partitionColumns.isEmpty()
                                        ? "and the table has none. Leave it out."
                                        : "so it may use only "
                                                + String.join(
                                                        ", ",
                                                        table.select(partitionColumns)
                                                                .names()) + "."));
            }
            return where;
        }
    }

    /** Absent if there is nothing to do. It reads footers and samples, and changes nothing. */
    Optional<Rewrite> plan() throws IOException;

    /** Of the new files. */
    WriteOptions layout();

    /** A publisher whose {@link Publisher#write} runs the rewrite. */
    Publisher begin(Attendant run) throws IOException;
}
