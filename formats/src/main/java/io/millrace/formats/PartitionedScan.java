package io.millrace.formats;

import io.millrace.columnar.batch.Batch;
import io.millrace.core.MillraceException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** One scan for each partition that is left after pruning, presented as one. */
final class PartitionedScan implements Scan {
    /** Partitions are cut finer than the splits that they are packed into, so that those come out even. */
    private static final int PIECES_PER_SPLIT = 8;

    /** What opening a file costs, as bytes read. */
    private static final long OPENING_BYTES = 32 << 10;

    record Part(Scan scan, PartitionRows rows) {}

    private record Piece(Split split, double work) {}

    /** Plans the same read without regard to partitions. */
    interface Whole {
        Scan scan() throws IOException;
    }

    private final Configuration conf;
    private final int threads;
    private final List<PartitionRows.Source> sources;
    private final List<Part> parts;
    private final String pruning;
    private final Whole whole;
    private final long rows;
    private final long storedBytes;

    PartitionedScan(
            Configuration conf,
            int threads,
            List<PartitionRows.Source> sources,
            List<Part> parts,
            String pruning,
            Whole whole) {
        this.conf = conf;
        this.threads = threads;
        this.sources = sources;
        this.parts = parts;
        this.pruning = pruning;
        this.whole = whole;
        this.rows = parts.stream().mapToLong(part -> part.scan().rows()).sum();
        this.storedBytes =
                parts.stream().mapToLong(part -> part.scan().storedBytes()).sum();
    }

    @Override
    public long rows() {
        return rows;
    }

    @Override
    public long storedBytes() {
        return storedBytes;
    }

    @Override
    public long filesToOpen() {
        return parts.stream().mapToLong(part -> part.scan().filesToOpen()).sum();
    }

    @Override
    public long decodedBytes(int column) {
        PartitionRows.Source source = sources.get(column);
        return source.inValues() != PartitionRows.ABSENT
                ? rows * Long.BYTES
                : parts.stream()
                        .mapToLong(part -> part.scan().decodedBytes(source.inFiles()))
                        .sum();
    }

    @Override
    public String describe() {
        try {
            return whole.scan().describe() + ", " + pruning;
        } catch (IOException e) {
            throw MillraceException.from(e);
        }
    }

    @Override
    public boolean isCertain() {
        return parts.stream().allMatch(part -> part.scan().isCertain());
    }

    @Override
    public List<Split> splits(long targetBytes) throws IOException {
        long count = Math.max(1, Math.round((double) storedBytes / Math.max(1, targetBytes)));
        long pieceBytes = count == 1 ? Long.MAX_VALUE : Math.max(1, targetBytes / PIECES_PER_SPLIT);
        List<Piece> pieces = new ArrayList<>();
        Parallel.map(parts, threads, part -> cut(part, pieceBytes)).forEach(pieces::addAll);
        return Shares.deal(pieces, Piece::work, count).stream()
                .<Split>map(share ->
                        new ChainedSplit(share.stream().map(Piece::split).toList()))
                .toList();
    }

    private static List<Piece> cut(Part part, long pieceBytes) throws IOException {
        List<Split> splits = part.rows().fromSplits(part.scan().splits(pieceBytes));
        return splits.stream()
                .map(split -> new Piece(split, split.storedBytes() + (double) OPENING_BYTES / splits.size()))
                .toList();
    }

    @Override
    public List<Batch> sample(int wanted) throws IOException {
        return new PartitionSampler(conf, threads, parts, rows, wanted).sample();
    }
}
