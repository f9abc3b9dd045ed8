package io.millrace.formats.delta;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.Field;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.DeclaredColumn;
import io.millrace.formats.PartitionNames;
import io.millrace.formats.PartitionPruning;
import io.millrace.formats.PartitionValues;
import io.millrace.formats.parquet.read.DeclaredFiles;
import io.millrace.formats.parquet.read.FileStatistics;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Some files of a table, with what the log says of their rows. */
final class FileSet {
    private final Path root;
    private final TableDefinition definition;
    private final List<DataFile> files;

    /** Files that spell their partition alike. */
    private final List<List<DataFile>> partitions;

    /** For each partition column, by its position, the value of each partition. */
    private final Map<Integer, Column> values = new LinkedHashMap<>();

    FileSet(Path root, TableDefinition definition, List<DataFile> files) {
        this.root = root;
        this.definition = definition;
        Map<Map<String, @Nullable String>, List<DataFile>> grouped = new LinkedHashMap<>();
        files.forEach(file -> grouped.computeIfAbsent(file.partitionValues(), first -> new ArrayList<>())
                .add(file));
        this.partitions = List.copyOf(grouped.values());
        this.files = partitions.stream().flatMap(List::stream).toList();
        for (int column : definition.partitionColumns()) {
            values.put(column, parse(definition.columns().get(column)));
        }
    }

    static FileSet of(Snapshot snapshot) throws IOException {
        return new FileSet(snapshot.root(), snapshot.definition(), snapshot.files());
    }

    /** The empty string stands for null, whatever the type. */
    private Column parse(DeclaredColumn column) {
        List<@Nullable String> texts = new ArrayList<>();
        for (List<DataFile> partition : partitions) {
            String text = textOf(partition.get(0), column);
            texts.add(text == null || text.isEmpty() ? null : text);
        }
        Column parsed = PartitionValues.parse(column.type(), texts);
        for (int partition = 0; partition < texts.size(); partition++) {
            if (parsed.isNull(partition) && texts.get(partition) != null) {
                throw new MillraceException(
                        ErrorCode.CORRUPT_FILE,
                        "The log of " + root + " gives "
                                + partitions.get(partition).get(0).path() + " the value \""
                                + texts.get(partition) + "\" for \"" + column.name() + "\", which is no "
                                + column.type()
                                + ". Read an earlier version.");
            }
        }
        return parsed;
    }

    private static @Nullable String textOf(DataFile file, DeclaredColumn column) {
        for (Map.Entry<String, @Nullable String> value : file.partitionValues().entrySet()) {
            if (value.getKey().equalsIgnoreCase(column.storedName())) {
                return value.getValue();
            }
        }
        return null;
    }

    TableDefinition definition() {
        return definition;
    }

    /** Those of a partition are next to each other. */
    List<DataFile> files() {
        return files;
    }

    List<List<DataFile>> partitions() {
        return partitions;
    }

    Map<Integer, Column> values() {
        return values;
    }

    /** Each partition as Hive-style folders, which are equal for equal values however the log spells them. */
    List<String> folders() {
        List<String> folders = new ArrayList<>(Collections.nCopies(partitions.size(), ""));
        values.forEach((column, parsed) -> {
            Field field = definition.schema().field(column);
            List<@Nullable String> texts = PartitionValues.spell(field.type(), parsed);
            for (int partition = 0; partition < texts.size(); partition++) {
                String outer = folders.get(partition);
                folders.set(
                        partition,
                        (outer.isEmpty() ? "" : outer + "/") + PartitionNames.of(field.name(), texts.get(partition)));
            }
        });
        return folders;
    }

    /** The folders as a run reports them: each once, in order, and none for a table without partitions. */
    List<String> partitionNames() {
        return folders().stream()
                .filter(folder -> !folder.isEmpty())
                .distinct()
                .sorted()
                .toList();
    }

    FileSet inFolders(Collection<String> chosen) {
        Set<String> wanted = Set.copyOf(chosen);
        List<String> folders = folders();
        return only(IntStream.range(0, folders.size())
                .filter(partition -> wanted.contains(folders.get(partition)))
                .toArray());
    }

    /** The partitions for which a condition on their columns alone is true. */
    FileSet matching(@Nullable Expr condition) {
        return only(PartitionPruning.matching(condition, values, partitions.size()));
    }

    /** Leaves out partitions in which no row can pass the filter. */
    FileSet inPossiblePartitions(@Nullable Expr filter) {
        return filter == null || values.isEmpty()
                ? this
                : only(PartitionPruning.mayMatch(filter, values, partitions.size()));
    }

    /** Leaves out files whose statistics show that no row passes the filter. */
    FileSet withPossibleRows(Expr filter) {
        IntPredicate tested =
                column -> !values.containsKey(column) && !PartitionPruning.usesOnly(filter, other -> other != column);
        StatisticsReader reader = new StatisticsReader(
                definition.columns(),
                tested,
                definition.writerFeatures().stream().anyMatch(name -> name.startsWith("typeWidening")));
        Predicate<FileStatistics> mayPass = FileStatistics.mayPass(filter, definition.schema());
        return with(files.stream()
                .filter(file -> mayPass.test(reader.read(file.statistics())))
                .toList());
    }

    private FileSet only(int[] chosen) {
        return with(Arrays.stream(chosen)
                .mapToObj(partitions::get)
                .flatMap(List::stream)
                .toList());
    }

    FileSet with(List<DataFile> others) {
        return new FileSet(root, definition, others);
    }

    /** The positions that each group's files have when all the groups follow each other. */
    static List<List<Integer>> positions(List<List<DataFile>> groups) {
        List<List<Integer>> positions = new ArrayList<>();
        int first = 0;
        for (List<DataFile> group : groups) {
            positions.add(IntStream.range(first, first + group.size()).boxed().toList());
            first += group.size();
        }
        return positions;
    }

    static List<DeclaredFiles.Member> members(List<DataFile> files) {
        return files.stream()
                .map(file -> new DeclaredFiles.Member(file.location(), file.deleted()))
                .toList();
    }
}
