package io.millrace.formats.delta;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.expr.Projection;
import io.millrace.columnar.type.DataType;
import io.millrace.formats.DeclaredColumn;
import io.millrace.formats.PartitionNames;
import io.millrace.formats.PartitionValues;
import io.millrace.formats.output.TableFolder;
import io.millrace.formats.parquet.read.DeclaredFiles;
import io.millrace.formats.parquet.read.FileStatistics;
import java.io.IOException;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Describes the files that a job wrote as the log will, and has the writer place them. */
final class NewFiles {
    /** With its zone, so that a reader's own does not count. */
    private static final DateTimeFormatter INSTANT =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'", Locale.ROOT);

    /** A job's file, and its partition as the log spells it. */
    record Written(FileStatus status, Map<String, @Nullable String> partitionValues) {}

    private final TableWriter writer;
    private final TableDefinition definition;

    NewFiles(TableWriter writer, TableDefinition definition) {
        this.writer = writer;
        this.definition = definition;
    }

    /** @param writtenTypes of the partition columns in the job's rows, which may be narrower than the table's */
    List<DataFile> inPartitionFolders(Path jobFolder, List<DataType> writtenTypes) throws IOException {
        List<TableFolder.Staged> staged = writer.folder().staged(jobFolder, writtenTypes.size());
        List<Written> files = staged.stream()
                .map(file -> new Written(file.status(), new LinkedHashMap<>()))
                .toList();
        for (int level = 0; level < writtenTypes.size(); level++) {
            List<@Nullable String> texts = new ArrayList<>();
            for (TableFolder.Staged file : staged) {
                texts.add(PartitionNames.value(file.folders().get(level)));
            }
            DeclaredColumn column =
                    definition.columns().get(definition.partitionColumns().get(level));
            List<@Nullable String> values = forLog(column, writtenTypes.get(level), texts);
            for (int file = 0; file < files.size(); file++) {
                files.get(file).partitionValues().put(column.storedName(), values.get(file));
            }
        }
        return describe(files, List.of(), Map.of());
    }

    private static List<@Nullable String> forLog(
            DeclaredColumn column, DataType written, List<@Nullable String> texts) {
        Expr cast = Expressions.cast(new Expr.ColumnRef(0, column.name(), written), column.type());
        Column values = Projection.evaluate(cast, PartitionValues.parse(written, texts));
        List<@Nullable String> spelt = PartitionValues.spell(column.type(), values);
        for (int row = 0; row < spelt.size(); row++) {
            if (values.isNull(row) && column.required()) {
                throw column.nullRefused(column.name());
            }
            if (column.type().kind() == DataType.Kind.TIMESTAMP
                    && Values.get(column.type(), values, row) instanceof LocalDateTime time) {
                spelt.set(row, INSTANT.format(time));
            }
        }
        return spelt;
    }

    /**
     * Files without rows are left out.
     *
     * @param alsoIndexed columns that get statistics though they are not among the table's first
     */
    List<DataFile> describe(List<Written> files, List<Integer> alsoIndexed, Map<String, String> tags)
            throws IOException {
        List<FileStatistics> statistics = new DeclaredFiles(
                        writer.conf(), writer.folder().root().toString(), definition.columns(), false)
                .statistics(files.stream().map(file -> file.status().getPath()).toList());
        Set<Integer> indexed = new HashSet<>(alsoIndexed);
        int first = definition.indexedColumns();
        definition.dataColumns().stream()
                .limit(first < 0 ? Long.MAX_VALUE : first)
                .forEach(indexed::add);
        List<DataFile> unplaced = new ArrayList<>();
        for (int file = 0; file < files.size(); file++) {
            FileStatus status = files.get(file).status();
            if (statistics.get(file).rows() > 0) {
                unplaced.add(new DataFile(
                        status.getPath().getName(),
                        status.getPath(),
                        files.get(file).partitionValues(),
                        status.getLen(),
                        status.getModificationTime(),
                        StatisticsWriter.write(definition.columns(), indexed::contains, statistics.get(file)),
                        tags,
                        null,
                        null));
            }
        }
        return place(new FileSet(writer.folder().root(), definition, unplaced));
    }

    private List<DataFile> place(FileSet unplaced) {
        List<String> folders = unplaced.folders();
        List<DataFile> placed = new ArrayList<>();
        for (int partition = 0; partition < folders.size(); partition++) {
            for (DataFile file : unplaced.partitions().get(partition)) {
                placed.add(file.withPath(writer.place(file.location(), folders.get(partition))));
            }
        }
        return placed;
    }
}
