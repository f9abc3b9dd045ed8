package io.millrace.jobs.lower;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchReader;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.block.BlockDecoder;
import io.millrace.core.HadoopPaths;
import io.millrace.jobs.stage.BlockFile;
import io.millrace.jobs.stage.BlockSplit;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;

/** Some columns of an earlier stage's result, read in the driver. */
record BlockRows(Configuration conf, StageResult result, List<Integer> columns) implements KeyReader.Rows {
    /** Blocks have no index, so sampling hops from one's length to the next's. A longer file is judged by its start. */
    private static final int MAX_HOPS = 200_000;

    @Override
    public long count() {
        return result.rows();
    }

    @Override
    public long storedBytes() {
        return new BlockSplit(result.files()).storedBytes();
    }

    /** Takes the same share of the rows from evenly spaced blocks. */
    @Override
    public List<Batch> sample(int rows) throws IOException {
        long stride = Math.max(1, count() / Math.max(rows, (long) KeyReader.SAMPLE_RUNS * Batch.TARGET_ROWS));
        double share = Math.min(1, (double) rows * stride / Math.max(count(), 1));
        List<Batch> sampled = new ArrayList<>();
        BlockDecoder decoder = new BlockDecoder();
        long blocks = 0;
        for (BlockFile file : result.files()) {
            long lastBlock = stride == 1
                    ? Long.MAX_VALUE
                    : blocks + MAX_HOPS / result.files().size() + 1;
            try (FSDataInputStream in =
                    HadoopPaths.fileSystem(file.path(), conf).open(file.path())) {
                for (int length = in.readInt(); length > 0 && blocks < lastBlock; length = in.readInt()) {
                    if (blocks++ % stride != 0) {
                        in.seek(in.getPos() + length);
                        continue;
                    }
                    byte[] block = new byte[length];
                    in.readFully(block);
                    Batch batch = decoder.decode(block).select(columns);
                    int taken = (int) Math.ceil(batch.size() * share);
                    int[] picked = new int[taken];
                    Arrays.setAll(picked, row -> (int) ((long) row * batch.size() / taken));
                    sampled.add(batch.gather(picked, 0, taken).compacted());
                }
            }
        }
        return sampled;
    }

    @Override
    public void readAll(BatchSink sink) throws IOException {
        try (BatchReader reader = new BlockSplit(result.files()).open(conf)) {
            reader.drainTo(batch -> sink.accept(batch.select(columns)));
        }
    }
}
