package io.millrace.formats.parquet.read;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileStatus;

/** Knows which hosts store the blocks of a scan's files. */
final class BlockHosts {
    private static final int HOSTS_PER_SPLIT = 3;

    private final Map<URI, BlockLocation[]> blocksByFile = new HashMap<>();

    /** Asks only about the files that the pieces lie in. */
    BlockHosts(Configuration conf, List<ParquetFile> files, List<Piece> pieces) throws IOException {
        Set<URI> scanned = new HashSet<>();
        for (Piece piece : pieces) {
            scanned.add(piece.file().uri());
        }
        List<FileStatus> statuses = new ArrayList<>();
        for (ParquetFile file : files) {
            if (scanned.remove(file.version().uri())) {
                statuses.add(file.status());
            }
        }
        List<BlockLocation[]> blocks = Parallel.map(
                statuses,
                Parallel.WAITING_THREADS,
                status -> status.getPath().getFileSystem(conf).getFileBlockLocations(status, 0, status.getLen()));
        for (int i = 0; i < statuses.size(); i++) {
            blocksByFile.put(statuses.get(i).getPath().toUri(), blocks.get(i));
        }
    }

    /** The hosts with the most bytes of these pieces, best first. */
    List<String> holding(List<Piece> pieces) throws IOException {
        Map<String, Double> bytesByHost = new TreeMap<>();
        for (Piece piece : pieces) {
            for (BlockLocation block :
                    requireNonNull(blocksByFile.get(piece.file().uri()))) {
                double bytes = overlap(piece, block);
                if (bytes > 0) {
                    for (String host : block.getHosts()) {
                        bytesByHost.put(host, bytesByHost.getOrDefault(host, 0.0) + bytes);
                    }
                }
            }
        }
        return bytesByHost.entrySet().stream()
                .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
                .limit(HOSTS_PER_SPLIT)
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Takes the rows to be spread evenly through each chunk. */
    private static double overlap(Piece piece, BlockLocation block) {
        RowRanges ranges = piece.ranges();
        double first = (double) ranges.from(0) / piece.groupRows();
        double last = (double) ranges.to(ranges.count() - 1) / piece.groupRows();
        double bytes = 0;
        for (Chunk chunk : piece.chunks()) {
            if (chunk != null) {
                double from = Math.max(chunk.start() + first * chunk.storedBytes(), (double) block.getOffset());
                double to = Math.min(
                        chunk.start() + last * chunk.storedBytes(), (double) (block.getOffset() + block.getLength()));
                bytes += Math.max(0, to - from);
            }
        }
        return bytes;
    }
}
