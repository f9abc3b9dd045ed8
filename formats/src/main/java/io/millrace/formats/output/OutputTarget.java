package io.millrace.formats.output;

import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.ColumnNames;
import io.millrace.formats.FileCodec;
import io.millrace.formats.FileFormat;
import io.millrace.formats.WriteOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where a result goes, and what may happen to the data that is there.
 *
 * @param replaceAll lets an overwrite remove other partitions, or a folder that holds more than data files
 * @param allowEmpty lets an overwrite replace data with zero rows
 * @param mergeSchema lets an append or a replaced partition differ in schema from what is there
 * @param partitionBy the columns that become folders, outermost first
 * @param replaceWhere the SQL condition on the rows that an overwrite of a Delta table replaces
 * @param runKey makes a repeated run do nothing
 */
public record OutputTarget(
        Path path,
        OutputMode mode,
        boolean replaceAll,
        boolean allowEmpty,
        boolean mergeSchema,
        List<String> partitionBy,
        WriteOptions write,
        @Nullable String replaceWhere,
        @Nullable RunKey runKey) {
    public OutputTarget {
        partitionBy = List.copyOf(partitionBy);
    }

    /** Parquet with Snappy, without partitions. */
    public OutputTarget(Path path, OutputMode mode, boolean replaceAll, boolean allowEmpty, boolean mergeSchema) {
        this(
                path,
                mode,
                replaceAll,
                allowEmpty,
                mergeSchema,
                List.of(),
                new WriteOptions(FileFormat.PARQUET, FileCodec.SNAPPY, Map.of()),
                null,
                null);
    }

    /** The same, with other partitions and files. */
    public OutputTarget laidOut(List<String> partitions, WriteOptions files) {
        return new OutputTarget(
                path, mode, replaceAll, allowEmpty, mergeSchema, partitions, files, replaceWhere, runKey);
    }

    /** The positions of the partition columns in a result, outermost first. Refuses those that cannot be folders. */
    public List<Integer> partitionColumns(Schema result) {
        List<Integer> columns = new ArrayList<>();
        for (String name : partitionBy) {
            int column = ColumnNames.find(result, name, "The result to be partitioned");
            DataType type = result.field(column).type();
            if (columns.contains(column)) {
                throw new MillraceException(
                        ErrorCode.INVALID_OPTION, "--partition-by names \"" + name + "\" twice. Name it once.");
            }
            if (type.isNested() || type.kind() == DataType.Kind.BINARY || name.isEmpty()) {
                throw new MillraceException(
                        ErrorCode.TYPE_MISMATCH,
                        "--partition-by \"" + name + "\" of type " + type + " cannot be a folder's name. Select a"
                                + " string, number, date or boolean to partition by.");
            }
            columns.add(column);
        }
        if (!columns.isEmpty() && columns.size() == result.size()) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    "--partition-by names every column, which leaves none for the files. Leave one out.");
        }
        return columns;
    }

    /** Whether some of what is there may stay beside the result. */
    boolean keepsData() {
        return mode == OutputMode.APPEND || (mode == OutputMode.OVERWRITE && !partitionBy.isEmpty() && !replaceAll);
    }

    /** Whether the result takes its place among other partitions, which other runs may be writing meanwhile. */
    boolean joinsPartitions() {
        return keepsData() && !partitionBy.isEmpty();
    }

    MillraceException unsafe(String problem) {
        return new MillraceException(ErrorCode.UNSAFE_OUTPUT, "The output " + path + " " + problem);
    }
}
