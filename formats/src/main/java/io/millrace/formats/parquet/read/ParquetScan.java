package io.millrace.formats.parquet.read;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.type.DataType;
import io.millrace.formats.BlockHosts;
import io.millrace.formats.RowRanges;
import io.millrace.formats.Scan;
import io.millrace.formats.Split;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.jspecify.annotations.Nullable;

/** The rows that are left after skipping. */
final class ParquetScan implements Scan {
    private final Configuration conf;
    private final List<DataType> types;
    private final @Nullable Sieve sieve;
    private final int tableColumns;
    private final List<TableFile> allFiles;
    private final ScannedRows scanned;
    private final long storedBytes;
    private final long[] decodedBytes;

    ParquetScan(
            Configuration conf,
            List<DataType> types,
            @Nullable Sieve sieve,
            int tableColumns,
            List<TableFile> allFiles,
            ScannedRows scanned,
            long[] decodedBytes) {
        this.conf = conf;
        this.types = types;
        this.sieve = sieve;
        this.tableColumns = tableColumns;
        this.allFiles = allFiles;
        this.scanned = scanned;
        this.decodedBytes = decodedBytes;
        long bytes = 0;
        for (FileScan file : scanned.files()) {
            bytes += file.storedBytes();
        }
        this.storedBytes = bytes;
    }

    @Override
    public long rows() {
        return scanned.count();
    }

    @Override
    public long storedBytes() {
        return storedBytes;
    }

    @Override
    public long filesToOpen() {
        return scanned.files().size();
    }

    @Override
    public long decodedBytes(int column) {
        return decodedBytes[column];
    }

    @Override
    public String describe() {
        long allGroups = 0;
        long allRows = 0;
        for (TableFile file : allFiles) {
            allGroups += file.footer().groupCount();
            allRows += file.footer().rows();
        }
        long groups = 0;
        long skippedInGroups = -rows();
        for (FileScan file : scanned.files()) {
            groups += file.groups();
            skippedInGroups += file.groupRows();
        }
        return "Parquet, " + allFiles.size() + (allFiles.size() == 1 ? " file, " : " files, ")
                + types.size() + " of " + tableColumns + " columns, "
                + groups + " of " + allGroups + " row groups, "
                + rows() + " of " + allRows + " rows"
                + (skippedInGroups == 0 ? "" : " (" + skippedInGroups + " skipped by page indexes)");
    }

    @Override
    public List<Split> splits(long targetBytes) throws IOException {
        List<FileStatus> statuses = new ArrayList<>();
        for (FileScan file : scanned.files()) {
            statuses.add(file.file().footer().status());
        }
        BlockHosts hosts = new BlockHosts(conf, statuses);
        ScannedRows ordered = storedBytes <= targetBytes
                ? scanned
                : new ScannedRows(hosts.groupedByHost(
                        scanned.files(), file -> file.file().footer().version().path()));
        List<Split> splits = new ArrayList<>();
        for (RowRanges share : EvenShares.cut(ordered, storedBytes, types.size(), targetBytes)) {
            List<Piece> pieces = ordered.pick(share);
            splits.add(new ParquetSplit(
                    types,
                    sieve,
                    () -> ordered.pick(share),
                    Piece.storedBytes(pieces),
                    hosts.holding(Piece.extents(pieces))));
        }
        return splits;
    }

    @Override
    public List<Batch> sample(int rows) throws IOException {
        return sample(rows, Sampler.runsFor(rows));
    }

    List<Batch> sample(int rows, int runs) throws IOException {
        return Sampler.sample(conf, types, scanned, rows, runs);
    }

    /** Only a task finds out how many of its rows are deleted. */
    @Override
    public boolean isCertain() {
        return scanned.files().stream().allMatch(file -> file.file().deleted() == null);
    }
}
