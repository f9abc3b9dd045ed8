package io.millrace.formats.output;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.PartitionNames;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** What an output folder holds, judged against what a run means to do to it. Nothing here changes a file. */
final class OutputContent {
    static final String SUCCESS = "_SUCCESS";

    private static final Pattern DATA_FILE = Pattern.compile(
            "(?![._])(part-.*|\\d{6}_\\d+.*|.*\\.(parquet|arrow|csv|tsv|jsonl)(\\.(gz|bz2|zst|lz4|snappy))?)");
    private static final Pattern BOOKKEEPING_FILE = Pattern.compile(
            "_SUCCESS|_metadata|_common_metadata|_(started|committed)_\\d+|\\..*\\.crc|\\.DS_Store|" + RunLedger.NAME);

    /** Readers of such a folder go by its log, and would not see our files. */
    private static final Set<String> TABLE_LOGS = Set.of("_delta_log", ".hoodie", "_spark_metadata");

    private final OutputTarget target;
    private final List<FileStatus> data = new ArrayList<>();
    private final Map<String, List<FileStatus>> partitions = new TreeMap<>();

    /**
     * Refuses content that the mode may not act on.
     *
     * @param columns the partition columns as the result spells them
     */
    OutputContent(Store store, OutputTarget target, Path folder, List<String> columns) throws IOException {
        this.target = target;
        FileStatus status = store.status(folder);
        if (status == null) {
            return;
        }
        if (target.mode() == OutputMode.ERROR) {
            throw new MillraceException(
                    ErrorCode.OUTPUT_EXISTS,
                    "The output " + target.path() + " already exists. Name a new folder, or add --mode overwrite or"
                            + " --mode append.");
        }
        if (!status.isDirectory()) {
            refuseUnlessReplacingAll("is a file, not a folder");
            data.add(status);
        } else if (target.joinsPartitions()) {
            addPartitions(store, folder, columns);
        } else {
            addWhole(store.list(folder));
        }
    }

    /** The data files, and whatever else a replacement of everything would remove. */
    List<FileStatus> data() {
        return data;
    }

    /** The entries of each partition's folder, by its path below the output. Only where partitions are joined. */
    Map<String, List<FileStatus>> partitions() {
        return partitions;
    }

    /** Refuses to replace a partition that holds more than data files. */
    void checkReplaceable(String partition) {
        for (FileStatus entry : partitions.getOrDefault(partition, List.of())) {
            String name = entry.getPath().getName();
            if (entry.isDirectory()
                    || !(isBookkeeping(name) || DATA_FILE.matcher(name).matches())) {
                throw target.unsafe("holds " + partition + "/" + name + ", which is not a data file and would be"
                        + " removed with its partition. Move it away.");
            }
        }
    }

    private void addWhole(List<FileStatus> entries) {
        for (FileStatus entry : entries) {
            String name = entry.getPath().getName();
            if (entry.isDirectory()) {
                refuseUnlessReplacingAll("holds the folder " + name
                        + (PartitionNames.isPartition(name) ? ", and --partition-by is not given" : ""));
            } else if (isBookkeeping(name)) {
                continue;
            } else if (target.mode() == OutputMode.OVERWRITE
                    && !DATA_FILE.matcher(name).matches()) {
                refuseUnlessReplacingAll("holds " + name + ", which is not a data file");
            }
            if (!target.keepsData() || !PartitionNames.isHidden(entry)) {
                data.add(entry);
            }
        }
    }

    private void addPartitions(Store store, Path folder, List<String> columns) throws IOException {
        partitions.putAll(PartitionFolders.list(store, folder, columns.size(), (entry, name, level) -> {
            if (TABLE_LOGS.contains(entry.getPath().getName())) {
                refuseUnlessReplacingAll("is a table with the log " + name + ", which would not list the new files");
            }
            if (PartitionNames.isHidden(entry)) {
                return;
            }
            String own = entry.getPath().getName();
            boolean fits = level == columns.size()
                    ? entry.isFile()
                    : entry.isDirectory()
                            && PartitionNames.isPartition(own)
                            && PartitionNames.column(own).equals(columns.get(level));
            if (!fits) {
                refuseUnlessReplacingAll(
                        "holds " + name + ", which does not fit --partition-by " + String.join(",", columns));
            }
        }));
        for (List<FileStatus> entries : partitions.values()) {
            entries.stream().filter(entry -> !PartitionNames.isHidden(entry)).forEach(data::add);
        }
    }

    private static boolean isBookkeeping(String name) {
        return BOOKKEEPING_FILE.matcher(name).matches();
    }

    private void refuseUnlessReplacingAll(String finding) {
        if (target.mode() == OutputMode.APPEND) {
            throw target.unsafe(finding + ". Append to a folder of data files with the same partition columns.");
        }
        if (!target.replaceAll()) {
            throw target.unsafe(finding + ". Check the path, or add --replace-all to replace everything there.");
        }
    }
}
