package io.millrace.formats.parquet.read;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.type.DataType;
import io.millrace.formats.BlockHosts;
import io.millrace.formats.Scan;
import io.millrace.formats.Split;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** The pieces of row groups that are left after skipping. */
final class ParquetScan implements Scan {
    /** A piece, and the heap that each scanned column of its whole row group would take. */
    record Part(Piece piece, long[] decodedBytes) {}

    private final Configuration conf;
    private final List<DataType> types;
    private final @Nullable Sieve sieve;
    private final int tableColumns;
    private final List<ParquetFile> files;
    private final List<Piece> pieces = new ArrayList<>();
    private final long[] decodedBytes;

    ParquetScan(
            Configuration conf,
            List<DataType> types,
            @Nullable Sieve sieve,
            int tableColumns,
            List<ParquetFile> files,
            List<Part> parts) {
        this.conf = conf;
        this.types = types;
        this.sieve = sieve;
        this.tableColumns = tableColumns;
        this.files = files;
        this.decodedBytes = new long[types.size()];
        for (Part part : parts) {
            pieces.add(part.piece());
            double share = part.piece().share();
            for (int column = 0; column < decodedBytes.length; column++) {
                decodedBytes[column] += Math.round(part.decodedBytes()[column] * share);
            }
        }
    }

    @Override
    public long rows() {
        return Piece.rows(pieces);
    }

    @Override
    public long storedBytes() {
        return Piece.storedBytes(pieces);
    }

    @Override
    public long filesToOpen() {
        return pieces.stream().map(Piece::file).distinct().count();
    }

    @Override
    public long decodedBytes(int column) {
        return decodedBytes[column];
    }

    @Override
    public String describe() {
        long allGroups = 0;
        long allRows = 0;
        for (ParquetFile file : files) {
            for (ParquetFile.Group group : file.groups()) {
                allGroups++;
                allRows += group.rows();
            }
        }
        long skippedInGroups = -rows();
        for (Piece piece : pieces) {
            skippedInGroups += piece.groupRows();
        }
        return "Parquet, " + files.size() + (files.size() == 1 ? " file, " : " files, ")
                + types.size() + " of " + tableColumns + " columns, "
                + pieces.size() + " of " + allGroups + " row groups, "
                + rows() + " of " + allRows + " rows"
                + (skippedInGroups == 0 ? "" : " (" + skippedInGroups + " skipped by page indexes)");
    }

    @Override
    public List<Split> splits(long targetBytes) throws IOException {
        Set<Path> scanned = new HashSet<>();
        for (Piece piece : pieces) {
            scanned.add(piece.file().path());
        }
        List<FileStatus> statuses = new ArrayList<>();
        for (ParquetFile file : files) {
            if (scanned.remove(file.version().path())) {
                statuses.add(file.status());
            }
        }
        BlockHosts hosts = new BlockHosts(conf, statuses);
        List<Split> splits = new ArrayList<>();
        List<Piece> ordered = storedBytes() <= targetBytes
                ? pieces
                : hosts.groupedByHost(pieces, piece -> piece.file().path());
        for (List<Piece> share : EvenShares.cut(ordered, targetBytes)) {
            splits.add(new ParquetSplit(types, sieve, share, hosts.holding(Piece.extents(share))));
        }
        return splits;
    }

    @Override
    public List<Batch> sample(int rows) throws IOException {
        return sample(rows, Sampler.runsFor(rows));
    }

    List<Batch> sample(int rows, int runs) throws IOException {
        return Sampler.sample(conf, types, pieces, rows, runs);
    }

    /** Only a task finds out how many of its rows are deleted. */
    @Override
    public boolean isCertain() {
        return pieces.stream().allMatch(piece -> piece.deletions() == null);
    }
}
