package io.millrace.formats.delta;

import static java.util.Objects.requireNonNull;

import io.millrace.core.ByteSize;
import io.millrace.core.Decision;
import io.millrace.formats.FileCodec;
import io.millrace.formats.FileFormat;
import io.millrace.formats.layout.Optimization;
import io.millrace.formats.layout.Rewrite;
import io.millrace.formats.output.RunJobs;
import io.millrace.formats.parquet.read.DeclaredFiles;
import io.millrace.formats.parquet.read.ParquetTable;
import io.millrace.formats.write.BatchWriters;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Files of one version that are worth writing again, by partition, and the commit that swaps them for the new ones. */
final class Compaction {

    private static final String CLUSTERED_BY = "millrace.zorder.columns";
    private static final String CLUSTER = "millrace.zorder.run";

    /** Each clustering of a little new data leaves a cluster of its own, which every query has to look into. */
    private static final int MANY_SMALL_CLUSTERS = 8;

    /** After a write: the size below which a file is small, and how many are too many in a partition or from one job. */
    private static final long SMALL_BYTES = 32 * ByteSize.MIB;

    private static final int MANY_FILES = 50;
    private static final int MANY_NEW_FILES = 8;

    private final Snapshot base;
    private final List<List<DataFile>> groups;
    private final List<Integer> clusterBy;
    private final long targetBytes;
    private List<DataFile> added = List.of();

    private Compaction(Snapshot base, List<List<DataFile>> groups, List<Integer> clusterBy, long targetBytes) {
        this.base = base;
        this.groups = groups;
        this.clusterBy = clusterBy;
        this.targetBytes = targetBytes;
    }

    /** @param clusterBy the positions of columns; none only to pack */
    static Compaction of(Snapshot base, FileSet files, List<Integer> clusterBy, long targetBytes) {
        List<List<DataFile>> groups = new ArrayList<>();
        for (List<DataFile> partition : files.partitions()) {
            List<DataFile> chosen = clusterBy.isEmpty()
                    ? small(partition, targetBytes / 2)
                    : unclustered(partition, label(base.definition(), clusterBy), targetBytes / 2);
            boolean gains = !clusterBy.isEmpty()
                    || chosen.size() > 1
                    || chosen.stream().anyMatch(file -> file.deleted() != null);
            if (gains && !chosen.isEmpty()) {
                groups.add(chosen);
            }
        }
        return new Compaction(base, groups, clusterBy, targetBytes);
    }

    /** Packs the partitions in which a write has left many small files. */
    static void afterWrite(TableWriter writer, List<DataFile> written, FileCodec codec, RunJobs jobs)
            throws IOException {
        if (written.stream().noneMatch(file -> file.size() < SMALL_BYTES)) {
            return;
        }
        Snapshot latest = writer.log().latest();
        TableDefinition definition = latest.definition();
        if (definition.property("delta.autoOptimize.autoCompact", "true").equalsIgnoreCase("false")
                || !Features.againstRewrite(definition).isEmpty()) {
            return;
        }
        Set<String> own = written.stream().map(DataFile::path).collect(Collectors.toSet());
        List<List<DataFile>> groups = new ArrayList<>();
        for (List<DataFile> partition : FileSet.of(latest).partitions()) {
            Map<Boolean, List<DataFile>> small = small(partition, SMALL_BYTES).stream()
                    .filter(file -> file.size() < SMALL_BYTES)
                    .collect(Collectors.partitioningBy(file -> own.contains(file.path())));
            List<DataFile> fresh = requireNonNull(small.get(true));
            List<DataFile> chosen = new ArrayList<>(requireNonNull(small.get(false)));
            chosen.addAll(jobs.isSizedByUser() ? List.of() : fresh);
            if (!fresh.isEmpty() && chosen.size() >= MANY_FILES) {
                groups.add(chosen);
            } else if (!jobs.isSizedByUser() && fresh.size() >= MANY_NEW_FILES) {
                groups.add(fresh);
            }
        }
        if (!groups.isEmpty()) {
            Compaction compaction = new Compaction(latest, groups, List.of(), Optimization.DEFAULT_TARGET_BYTES);
            compaction.write(writer, codec, jobs);
            long version = compaction.commit(writer, Map.of("auto", "true"));
            jobs.decided(new Decision("delta.compaction", Long.toString(version), compaction.summary()));
        }
    }

    /** Packing would undo a clustering, so those files stay. */
    private static List<DataFile> small(List<DataFile> partition, long smallBytes) {
        return partition.stream()
                .filter(file -> file.deleted() != null
                        || (file.size() < smallBytes && !file.tags().containsKey(CLUSTER)))
                .toList();
    }

    private static List<DataFile> unclustered(List<DataFile> partition, String label, long smallBytes) {
        Predicate<DataFile> isClustered = file -> label.equals(file.tags().get(CLUSTERED_BY)) && file.deleted() == null;
        Map<String, Long> smallClusters = new HashMap<>();
        partition.stream()
                .filter(isClustered)
                .forEach(file -> smallClusters.merge(clusterOf(file), file.size(), Long::sum));
        smallClusters.values().removeIf(bytes -> bytes >= smallBytes);
        boolean merges = smallClusters.size() >= MANY_SMALL_CLUSTERS;
        return partition.stream()
                .filter(file -> !isClustered.test(file) || (merges && smallClusters.containsKey(clusterOf(file))))
                .toList();
    }

    private static String clusterOf(DataFile file) {
        return file.tags().getOrDefault(CLUSTER, "");
    }

    /** By stored names, which outlast a renaming. */
    private static String label(TableDefinition definition, List<Integer> columns) {
        return columns.stream()
                .map(column -> definition.columns().get(column).storedName())
                .collect(Collectors.joining(","));
    }

    boolean isEmpty() {
        return groups.isEmpty();
    }

    private List<DataFile> removed() {
        return groups.stream().flatMap(List::stream).toList();
    }

    /** That of the largest file, as far as its name tells. */
    FileCodec usualCodec() {
        String name = removed().stream()
                .max(Comparator.comparingLong(DataFile::size))
                .map(file -> file.location().getName())
                .orElse("");
        return BatchWriters.defaultCodec(FileFormat.DELTA, name);
    }

    /** Reads footers and, to cluster, samples. */
    Rewrite plan(Configuration conf) throws IOException {
        TableDefinition definition = base.definition();
        String name = base.root().toString();
        ParquetTable all = new DeclaredFiles(conf, name, definition.columns(), definition.mapsById())
                .table(FileSet.members(removed()));
        List<Integer> columns = definition.dataColumns();
        return new Rewrite(
                name,
                DataFile.fileSystems(removed()),
                definition.schema().select(columns),
                FileSet.positions(groups).stream().map(all::only).toList(),
                columns,
                clusterBy.stream().map(columns::indexOf).toList(),
                targetBytes);
    }

    /** Returns the number of rows. */
    long write(TableWriter writer, FileCodec codec, RunJobs jobs) throws IOException {
        TableDefinition definition = base.definition();
        Rewrite rewrite = plan(writer.conf());
        Path folder = writer.newJobFolder();
        long rows = jobs.rewrite(rewrite, definition.fileLayout(codec), folder);
        List<NewFiles.Written> files = rewrite.written(writer.folder(), folder).stream()
                .map(file -> new NewFiles.Written(
                        file.status(), groups.get(file.partition()).get(0).partitionValues()))
                .toList();
        Map<String, String> tags = clusterBy.isEmpty()
                ? Map.of()
                : Map.of(CLUSTERED_BY, label(definition, clusterBy), CLUSTER, writer.runId());
        added = new NewFiles(writer, definition).describe(files, clusterBy, tags);
        return rows;
    }

    /** Rows that others have added meanwhile are in other files, so only a change to ours is a conflict. */
    long commit(TableWriter writer, Map<String, String> parameters) throws IOException {
        List<DataFile> removed = removed();
        return writer.commit(latest -> {
            if (latest == null || !latest.holds(removed)) {
                throw writer.conflict("another writer changed or removed some of the files");
            }
            if (!latest.definition().takesFilesOf(base.definition())) {
                throw writer.conflict("another writer gave the table other columns or partitions");
            }
            Features.checkRewrite(latest.root(), latest.definition());
            return new Change(
                    "OPTIMIZE", parameters, Change.Kind.REARRANGEMENT, base.definition(), false, added, removed, null);
        });
    }

    /** The partitions that get new files, as folders. */
    List<String> partitions() {
        return new FileSet(base.root(), base.definition(), removed()).partitionNames();
    }

    String summary() {
        return "Replaced " + describe(removed()) + " with " + describe(added) + ".";
    }

    private static String describe(List<DataFile> files) {
        return files.size() + (files.size() == 1 ? " file (" : " files (")
                + ByteSize.format(files.stream().mapToLong(DataFile::size).sum()) + ")";
    }
}
