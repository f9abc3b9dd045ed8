package io.millrace.formats.delta;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.Schema;
import io.millrace.formats.AnnotatedScan;
import io.millrace.formats.FileTable;
import io.millrace.formats.Parallel;
import io.millrace.formats.PartitionedTable;
import io.millrace.formats.ReadOptions;
import io.millrace.formats.Scan;
import io.millrace.formats.Table;
import io.millrace.formats.parquet.read.DeclaredFiles;
import io.millrace.formats.parquet.read.ParquetTable;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** One version of a Delta table. A scan opens only the files that the log cannot rule out. */
public final class DeltaTable implements Table {
    private final Configuration conf;
    private final String name;
    private final FileSet all;
    private final DeclaredFiles reader;
    private final String title;
    private final @Nullable Snapshot latest;

    private DeltaTable(Configuration conf, String name, FileSet all, String title, @Nullable Snapshot latest) {
        this.conf = conf;
        this.name = name;
        this.all = all;
        this.reader = new DeclaredFiles(
                conf, name, all.definition().columns(), all.definition().mapsById());
        this.title = title;
        this.latest = latest;
    }

    /** Reads the log, at the {@code version} or {@code timestamp} of the options or else as it is now. */
    public static Table open(Configuration conf, String path, ReadOptions options) throws IOException {
        Snapshot snapshot = TimeTravel.load(new DeltaLog(conf, new Path(path)), options);
        return new DeltaTable(
                conf,
                path,
                FileSet.of(snapshot),
                "Delta version " + snapshot.version(),
                TimeTravel.isAskedFor(options) ? null : snapshot);
    }

    /** Files that are no whole version. */
    static Table of(Configuration conf, String name, FileSet files) {
        return new DeltaTable(conf, name, files, "Delta", null);
    }

    /** The version that was read, if it was read as the latest: a write that follows from it must not miss a later one. */
    @Nullable
    Snapshot readAsLatest() {
        return latest;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Schema schema() {
        return all.definition().schema();
    }

    @Override
    public List<Integer> partitionColumns() {
        return all.definition().partitionColumns();
    }

    @Override
    public List<Path> referredFileSystems() {
        return DataFile.fileSystems(all.files());
    }

    @Override
    public Scan scan(List<Integer> columns, @Nullable Expr filter) throws IOException {
        FileSet kept = all.inPossiblePartitions(filter);
        if (filter != null && ParquetTable.skips(conf)) {
            kept = kept.withPossibleRows(filter);
        }
        FileTable files = reader.table(FileSet.members(kept.files()));
        Table table = files;
        if (!kept.values().isEmpty() && !kept.files().isEmpty()) {

            int threads = Parallel.threadsAt(kept.files().get(0).location());
            table = PartitionedTable.logged(conf, threads, files, FileSet.positions(kept.partitions()), kept.values());
        }
        long withDeletions =
                kept.files().stream().filter(file -> file.deleted() != null).count();
        String pruning =
                title + ", " + kept.files().size() + " of " + all.files().size() + " files by the log"
                        + (withDeletions == 0 ? "" : ", " + withDeletions + " with deletion vectors");
        return new AnnotatedScan(table.scan(columns, filter), pruning + "; ", "");
    }
}
