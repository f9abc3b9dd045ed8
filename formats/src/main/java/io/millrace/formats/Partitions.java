package io.millrace.formats;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** The files of a table, grouped by the {@code k=v} folders that they lie in. */
final class Partitions {
    /** Neighbouring files with the same folder names, by their positions in the listing. */
    record Partition(List<String> folders, List<Integer> files) {}

    private final List<String> columns = new ArrayList<>();
    private final List<Partition> partitions = new ArrayList<>();

    /** Refuses files that do not all lie in folders for the same columns, in the same order. */
    Partitions(List<InputListing.Entry> files) {
        InputListing.Entry first = files.get(0);
        for (String folder : first.partition()) {
            String column = PartitionNames.column(folder);
            if (indexOf(column) >= 0) {
                throw new MillraceException(
                        ErrorCode.SCHEMA_MISMATCH,
                        first.status().getPath() + " lies in two partition folders for the column \"" + column
                                + "\". Rename one of them, or name the outer one as the input.");
            }
            columns.add(column);
        }
        Partition current = null;
        for (int position = 0; position < files.size(); position++) {
            InputListing.Entry file = files.get(position);
            if (current == null || !current.folders().equals(file.partition())) {
                checkLayout(first, file);
                current = new Partition(file.partition(), new ArrayList<>());
                partitions.add(current);
            }
            current.files().add(position);
        }
    }

    private void checkLayout(InputListing.Entry first, InputListing.Entry file) {
        boolean same = file.partition().size() == columns.size();
        for (int level = 0; same && level < columns.size(); level++) {
            same = PartitionNames.column(file.partition().get(level)).equalsIgnoreCase(columns.get(level));
        }
        if (!same) {
            throw new MillraceException(
                    ErrorCode.SCHEMA_MISMATCH,
                    "The partition folders differ: " + layout(first) + ", but " + layout(file)
                            + ". Move the files into one layout, or choose those of one layout with a glob.");
        }
    }

    private static String layout(InputListing.Entry file) {
        return file.status().getPath()
                + (file.partition().isEmpty()
                        ? " is in no partition"
                        : " is partitioned by "
                                + file.partition().stream()
                                        .map(PartitionNames::column)
                                        .collect(Collectors.joining(", ")));
    }

    /** The partition columns, outermost first. */
    List<String> columns() {
        return columns;
    }

    /** The level of a column, whatever its letter case, or a negative number. */
    int indexOf(String column) {
        for (int level = 0; level < columns.size(); level++) {
            if (columns.get(level).equalsIgnoreCase(column)) {
                return level;
            }
        }
        return -1;
    }

    /**
     * The files with the columns in the folders' names after their own.
     *
     * @param declared the types that the user gave to partition columns, by their level
     */
    Table table(Configuration conf, int threads, FileTable files, Map<Integer, DataType> declared) {
        List<Field> fields = new ArrayList<>(files.schema().fields());
        Map<Integer, Column> values = new LinkedHashMap<>();
        for (int level = 0; level < columns.size(); level++) {
            int position = 0;
            while (position < fields.size() && indexOf(fields.get(position).name()) != level) {
                position++;
            }
            if (position == fields.size()) {
                fields.add(new Field(columns.get(level), DataType.NULL));
            }
            List<@Nullable String> texts = texts(level);
            Field field = fields.get(position);
            if (field.type().kind() == DataType.Kind.NULL) {
                field = new Field(
                        field.name(), declared.containsKey(level) ? declared.get(level) : PartitionValues.infer(texts));
                fields.set(position, field);
            }
            values.put(position, parse(files.name(), field, level, texts));
        }
        return new PartitionedTable(
                conf, threads, files, partitions, new Schema(fields), values, PartitionedTable.Origin.FOLDERS);
    }

    private Column parse(String table, Field field, int level, List<@Nullable String> texts) {
        Column parsed = field.type().isNested()
                ? Columns.allNull(field.type(), texts.size())
                : PartitionValues.parse(field.type(), texts);
        for (int partition = 0; partition < texts.size(); partition++) {
            if (parsed.isNull(partition) && texts.get(partition) != null) {
                throw new MillraceException(
                        ErrorCode.SCHEMA_MISMATCH,
                        "The folder " + partitions.get(partition).folders().get(level) + " of " + table + " names no "
                                + field.type() + ", which is the type of \"" + field.name()
                                + "\" in the files or the given schema. Rename the folder, or name the partition"
                                + " folders themselves as the input.");
            }
        }
        return parsed;
    }

    /** One value for each partition. */
    private List<@Nullable String> texts(int level) {
        List<@Nullable String> texts = new ArrayList<>(partitions.size());
        for (Partition partition : partitions) {
            texts.add(PartitionNames.value(partition.folders().get(level)));
        }
        return texts;
    }
}
