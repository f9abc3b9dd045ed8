package io.millrace.formats;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Files in Hive-style folders. The columns in the folders' names follow those of the files. */
public final class PartitionedTable implements Table {
    private final Configuration conf;
    private final int threads;
    private final FileTable files;
    private final List<Partitions.Partition> partitions;
    private final Schema schema;
    /** For each partition column, by its position in the schema, the value of each partition. */
    private final Map<Integer, Column> values = new LinkedHashMap<>();

    /** Whether a log gave the values, so that a file's own column of that name does not count. */
    private final boolean isLogged;

    /**
     * A table whose log gives the partitions. The files' schema has a place for each partition column.
     *
     * @param members the files of each partition, by their positions
     * @param values the value of each partition, by the column's position
     */
    public PartitionedTable(
            Configuration conf,
            int threads,
            FileTable files,
            List<List<Integer>> members,
            Map<Integer, Column> values) {
        this.conf = conf;
        this.threads = threads;
        this.files = files;
        this.partitions = members.stream()
                .map(own -> new Partitions.Partition(List.of(), own))
                .toList();
        this.schema = files.schema();
        this.values.putAll(values);
        this.isLogged = true;
    }

    /** @param declared the types that the user gave to partition columns, by their level */
    PartitionedTable(
            Configuration conf, int threads, FileTable files, Partitions layout, Map<Integer, DataType> declared) {
        this.conf = conf;
        this.threads = threads;
        this.files = files;
        this.partitions = layout.all();
        this.isLogged = false;
        List<Field> fields = new ArrayList<>(files.schema().fields());
        for (int level = 0; level < layout.columns().size(); level++) {
            List<@Nullable String> texts = layout.texts(level);
            int position = 0;
            while (position < fields.size()
                    && layout.indexOf(fields.get(position).name()) != level) {
                position++;
            }
            Field inFiles = position < fields.size() ? fields.get(position) : null;
            DataType type = inFiles != null && inFiles.type().kind() != DataType.Kind.NULL
                    ? inFiles.type()
                    : declared.containsKey(level) ? declared.get(level) : PartitionValues.infer(texts);
            if (inFiles == null) {
                fields.add(new Field(layout.columns().get(level), type));
            } else {
                fields.set(position, new Field(inFiles.name(), type));
            }
            values.put(position, parse(fields.get(position), level, texts));
        }
        this.schema = new Schema(fields);
    }

    private Column parse(Field field, int level, List<@Nullable String> texts) {
        Column parsed = field.type().isNested()
                ? Columns.allNull(field.type(), texts.size())
                : PartitionValues.parse(field.type(), texts);
        for (int partition = 0; partition < texts.size(); partition++) {
            if (parsed.isNull(partition) && texts.get(partition) != null) {
                throw new MillraceException(
                        ErrorCode.SCHEMA_MISMATCH,
                        "The folder " + partitions.get(partition).folders().get(level) + " of " + name()
                                + " names no " + field.type() + ", which is the type of \"" + field.name()
                                + "\" in the files or the given schema. Rename the folder, or name the partition"
                                + " folders themselves as the input.");
            }
        }
        return parsed;
    }

    /**
     * The files of each partition, without its columns, by its folders: {@code year=2024/city=Oslo}.
     *
     * @param condition chooses partitions, and reads only their columns
     */
    public Map<String, FileTable> byFolder(@Nullable Expr condition) {
        Map<String, List<Integer>> members = new LinkedHashMap<>();
        for (int chosen : PartitionPruning.matching(condition, values, partitions.size())) {
            Partitions.Partition partition = partitions.get(chosen);
            members.computeIfAbsent(String.join("/", partition.folders()), first -> new ArrayList<>())
                    .addAll(partition.files());
        }
        Map<String, FileTable> tables = new LinkedHashMap<>();
        members.forEach((folder, own) -> tables.put(folder, files.only(own)));
        return tables;
    }

    @Override
    public List<Integer> partitionColumns() {
        return List.copyOf(values.keySet());
    }

    @Override
    public String name() {
        return files.name();
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public Scan scan(List<Integer> columns, @Nullable Expr filter) throws IOException {
        int[] kept = PartitionPruning.mayMatch(filter, values, partitions.size());
        Expr fileFilter = PartitionPruning.implied(filter, column -> !values.containsKey(column));
        List<Integer> fileColumns = new ArrayList<>();
        List<PartitionRows.Source> sources = new ArrayList<>();
        List<Column> scannedValues = new ArrayList<>();
        for (int column : columns) {
            Column folderValues = values.get(column);
            boolean inFiles = column < files.schema().size() && !(isLogged && folderValues != null);
            sources.add(new PartitionRows.Source(
                    schema.field(column),
                    inFiles ? fileColumns.size() : PartitionRows.ABSENT,
                    folderValues == null ? PartitionRows.ABSENT : scannedValues.size()));
            if (inFiles) {
                fileColumns.add(column);
            }
            if (folderValues != null) {
                scannedValues.add(folderValues);
            }
        }
        List<Integer> keptFiles = new ArrayList<>();
        for (int partition : kept) {
            keptFiles.addAll(partitions.get(partition).files());
        }
        String pruning = kept.length + " of " + partitions.size() + " partitions";
        PartitionedScan.Whole whole = () -> files.only(keptFiles).scan(fileColumns, fileFilter);
        if (scannedValues.isEmpty()) {
            // Without the partitions' columns, splits need not end where a partition does.
            return new AnnotatedScan(whole.scan(), "", ", " + pruning);
        }
        List<PartitionedScan.Part> parts =
                Parallel.map(Arrays.stream(kept).boxed().toList(), threads, index -> {
                    Partitions.Partition partition = partitions.get(index);
                    return new PartitionedScan.Part(
                            files.only(partition.files()).scan(fileColumns, fileFilter),
                            PartitionRows.of(name(), partition.folders(), sources, scannedValues, index));
                });
        return new PartitionedScan(conf, threads, sources, parts, pruning, whole);
    }
}
