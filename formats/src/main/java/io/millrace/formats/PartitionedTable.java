package io.millrace.formats;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.Schema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Files in partitions, whose values prune a scan and are added to its rows. */
public final class PartitionedTable implements Table {
    /** What gave the partitions' values. */
    enum Origin {
        /** A file's own column of the same name must agree. */
        FOLDERS,
        /** A file's own column of the same name does not count. */
        LOG
    }

    private final Configuration conf;
    private final int threads;
    private final FileTable files;
    private final List<Partitions.Partition> partitions;
    private final Schema schema;
    /** For each partition column, by its position in the schema, the value of each partition. */
    private final Map<Integer, Column> values;

    private final Origin origin;

    PartitionedTable(
            Configuration conf,
            int threads,
            FileTable files,
            List<Partitions.Partition> partitions,
            Schema schema,
            Map<Integer, Column> values,
            Origin origin) {
        this.conf = conf;
        this.threads = threads;
        this.files = files;
        this.partitions = partitions;
        this.schema = schema;
        this.values = new LinkedHashMap<>(values);
        this.origin = origin;
    }

    /**
     * A table whose log gives the partitions. The files' schema has a place for each partition column.
     *
     * @param members the files of each partition, by their positions
     * @param values the value of each partition, by the column's position
     */
    public static Table logged(
            Configuration conf,
            int threads,
            FileTable files,
            List<List<Integer>> members,
            Map<Integer, Column> values) {
        List<Partitions.Partition> partitions = members.stream()
                .map(own -> new Partitions.Partition(List.of(), own))
                .toList();
        return new PartitionedTable(conf, threads, files, partitions, files.schema(), values, Origin.LOG);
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
            boolean inFiles = column < files.schema().size() && (origin == Origin.FOLDERS || folderValues == null);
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
