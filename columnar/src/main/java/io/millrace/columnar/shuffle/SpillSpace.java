package io.millrace.columnar.shuffle;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchReader;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.block.BlockFileReader;
import io.millrace.columnar.block.BlockFileWriter;
import io.millrace.core.Metric;
import io.millrace.core.Metrics;
import java.io.Closeable;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.mapreduce.CryptoUtils;
import org.apache.hadoop.util.Progressable;

/**
 * A task's temporary files. Only their owner can read them, and they are encrypted whenever
 * the job's other intermediate data is. Closing removes any that are left.
 */
public final class SpillSpace implements Closeable {
    private final Configuration conf;
    private final SpillFolders folders;
    private final Progressable progress;
    private final Metrics metrics;
    private final Set<SpillFile> live = new HashSet<>();

    public SpillSpace(Configuration conf, SpillFolders folders, Progressable progress, Metrics metrics) {
        this.conf = conf;
        this.folders = folders;
        this.progress = progress;
        this.metrics = metrics;
    }

    /** What long work within one bucket reports its progress to. */
    public Progressable task() {
        return progress;
    }

    public SpillFile create() throws IOException {
        SpillFile spill = new SpillFile(folders.newFile().toFile());
        live.add(spill);
        return spill;
    }

    void countSpilled(long rows) {
        metrics.add(Metric.SPILLED_ROWS, rows);
    }

    @Override
    public void close() throws IOException {
        for (SpillFile spill : List.copyOf(live)) {
            spill.delete();
        }
    }

    /** Written once, then read any number of times. */
    public final class SpillFile implements BatchSink {
        private final File file;
        private final BlockFileWriter writer;
        private final Set<Closeable> streams = new HashSet<>();
        private boolean written;

        private SpillFile(File file) throws IOException {
            FileOutputStream out = new FileOutputStream(file);
            this.file = file;
            streams.add(out);
            this.writer = new BlockFileWriter(CryptoUtils.wrapIfNecessary(conf, new FSDataOutputStream(out, null)));
        }

        @Override
        public void accept(Batch batch) throws IOException {
            countSpilled(batch.size());
            writer.accept(batch);
            progress.progress();
        }

        void write(byte[] block, int length) throws IOException {
            writer.accept(0, block, length);
            progress.progress();
        }

        /** Frees the file's descriptor. Reading does this too. */
        @Override
        public void finish() throws IOException {
            if (!written) {
                writer.finish();
                written = true;
            }
        }

        /** A reader that is left open is closed by {@link #delete()}. */
        public BatchReader open() throws IOException {
            finish();
            InputStream in = new FileInputStream(file) {
                @Override
                public void close() throws IOException {
                    streams.remove(this);
                    super.close();
                }
            };
            streams.add(in);
            return new BlockFileReader(CryptoUtils.wrapIfNecessary(conf, in, -1), file.length());
        }

        /** Pushes every row into the sink, without finishing it. */
        void readInto(BatchSink sink) throws IOException {
            try (BatchReader reader = open()) {
                reader.drainTo(batch -> {
                    progress.progress();
                    sink.accept(batch);
                });
            }
        }

        public void delete() throws IOException {
            live.remove(this);
            for (Closeable stream : List.copyOf(streams)) {
                stream.close();
            }
            Files.deleteIfExists(file.toPath());
        }
    }
}
