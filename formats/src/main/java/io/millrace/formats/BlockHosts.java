package io.millrace.formats;

import static java.util.Objects.requireNonNull;

import io.millrace.core.HadoopPaths;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;

/** Knows which hosts store the blocks of a scan's files. */
public final class BlockHosts {
    private static final int HOSTS_PER_SPLIT = 3;

    /** HDFS lists a thousand entries at a time, even if few of them are wanted. */
    private static final int FILES_WORTH_A_LISTING = 50;

    private final Map<Path, BlockLocation[]> blocksByFile = new HashMap<>();

    /** The bytes of a file from one offset up to another. */
    public record Extent(Path file, long from, long to) {}

    /** Asks storage, in parallel, about the files whose listing did not bring their blocks along. */
    public BlockHosts(Configuration conf, List<FileStatus> files) throws IOException {
        if (files.size() >= FILES_WORTH_A_LISTING
                && !HadoopPaths.isLocal(files.get(0).getPath(), conf)) {
            addListed(conf, files);
        }
        List<FileStatus> others = files.stream()
                .filter(file -> !blocksByFile.containsKey(file.getPath()))
                .toList();
        List<BlockLocation[]> blocks = Parallel.map(others, Parallel.threadsFor(others), file -> blocksOf(conf, file));
        for (int i = 0; i < others.size(); i++) {
            blocksByFile.put(others.get(i).getPath(), blocks.get(i));
        }
    }

    private void addListed(Configuration conf, List<FileStatus> files) throws IOException {
        Map<Path, Set<Path>> byFolder = files.stream()
                .map(FileStatus::getPath)
                .collect(Collectors.groupingBy(Path::getParent, Collectors.toSet()));
        List<Map.Entry<Path, Set<Path>>> crowded = byFolder.entrySet().stream()
                .filter(folder -> folder.getValue().size() >= FILES_WORTH_A_LISTING)
                .toList();
        Parallel.map(
                        crowded,
                        Parallel.threadsFor(files),
                        folder -> FewerHdfsCalls.blocksByListing(
                                HadoopPaths.fileSystem(folder.getKey(), conf), folder.getKey(), folder.getValue()))
                .forEach(blocksByFile::putAll);
    }

    private static BlockLocation[] blocksOf(Configuration conf, FileStatus file) throws IOException {
        return file instanceof LocatedFileStatus located && located.getBlockLocations() != null
                ? located.getBlockLocations()
                : HadoopPaths.fileSystem(file.getPath(), conf).getFileBlockLocations(file, 0, file.getLen());
    }

    /** The hosts with the most of these bytes, best first. */
    public List<String> holding(List<Extent> extents) throws IOException {
        Map<String, Long> bytesByHost = new HashMap<>();
        for (Extent extent : extents) {
            for (BlockLocation block : requireNonNull(blocksByFile.get(extent.file()))) {
                long end = Math.min(extent.to(), block.getOffset() + block.getLength());
                long bytes = end - Math.max(extent.from(), block.getOffset());
                if (bytes > 0) {
                    for (String host : block.getHosts()) {
                        bytesByHost.put(host, bytesByHost.getOrDefault(host, 0L) + bytes);
                    }
                }
            }
        }
        return best(bytesByHost);
    }

    /** The few hosts with the most bytes. Their names break ties. */
    static List<String> best(Map<String, Long> bytesByHost) {
        return bytesByHost.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed().thenComparing(Map.Entry.comparingByKey()))
                .limit(HOSTS_PER_SPLIT)
                .map(Map.Entry::getKey)
                .toList();
    }

    /**
     * Reorders work so that neighbours share a host, ready to be cut into splits. Each file of one block goes with the
     * least loaded of its hosts. Larger files come first. The order is otherwise kept, and wholly so on a single host.
     */
    public <T> List<T> groupedByHost(List<T> items, Function<T, Path> fileOf) throws IOException {
        List<T> grouped = new ArrayList<>(items.size());
        Map<String, List<T>> itemsByHost = new LinkedHashMap<>();
        Map<Path, String> hostByFile = new HashMap<>();
        Map<String, Long> bytesByHost = new HashMap<>();
        for (T item : items) {
            Path file = fileOf.apply(item);
            BlockLocation[] blocks = requireNonNull(blocksByFile.get(file));
            if (blocks.length != 1 || blocks[0].getHosts().length == 0) {
                grouped.add(item);
                continue;
            }
            String host = hostByFile.get(file);
            if (host == null) {
                host = leastLoaded(blocks[0].getHosts(), bytesByHost);
                hostByFile.put(file, host);
                bytesByHost.put(host, bytesByHost.getOrDefault(host, 0L) + blocks[0].getLength());
            }
            itemsByHost.computeIfAbsent(host, first -> new ArrayList<>()).add(item);
        }
        if (itemsByHost.size() < 2) {
            return items;
        }
        for (List<T> ofHost : itemsByHost.values()) {
            grouped.addAll(ofHost);
        }
        return grouped;
    }

    private static String leastLoaded(String[] hosts, Map<String, Long> bytesByHost) {
        String least = hosts[0];
        for (String host : hosts) {
            long difference = bytesByHost.getOrDefault(host, 0L) - bytesByHost.getOrDefault(least, 0L);
            // HDFS lists replicas in a random order, which must not decide.
            if (difference < 0 || (difference == 0 && host.compareTo(least) < 0)) {
                least = host;
            }
        }
        return least;
    }
}
