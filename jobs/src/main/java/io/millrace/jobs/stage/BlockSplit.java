package io.millrace.jobs.stage;

import io.millrace.columnar.batch.BatchReader;
import io.millrace.formats.ChainedReader;
import io.millrace.formats.ReadLog;
import io.millrace.formats.Split;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** Some whole files of an earlier stage, for one map. */
public record BlockSplit(List<BlockFile> files) implements Split {
    public BlockSplit {
        files = List.copyOf(files);
    }

    /** Combines files into splits of about this size. */
    public static List<Split> combine(List<BlockFile> files, long targetBytes) {
        List<Split> splits = new ArrayList<>();
        int first = 0;
        long bytes = 0;
        for (int file = 0; file < files.size(); file++) {
            bytes += files.get(file).length();
            if (bytes >= 0.75 * targetBytes || file == files.size() - 1) {
                splits.add(new BlockSplit(files.subList(first, file + 1)));
                first = file + 1;
                bytes = 0;
            }
        }
        return splits;
    }

    @Override
    public long storedBytes() {
        return files.stream().mapToLong(BlockFile::length).sum();
    }

    @Override
    public List<String> hosts() {
        return List.of();
    }

    @Override
    public BatchReader open(Configuration conf, ReadLog log) {
        return new ChainedReader<>(files, BlockFile::length, file -> file.open(conf));
    }
}
