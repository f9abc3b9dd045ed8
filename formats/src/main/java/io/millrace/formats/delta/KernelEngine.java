package io.millrace.formats.delta;

import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.defaults.engine.DefaultParquetHandler;
import io.delta.kernel.defaults.engine.fileio.FileIO;
import io.delta.kernel.defaults.engine.fileio.OutputFile;
import io.delta.kernel.defaults.engine.hadoopio.HadoopFileIO;
import io.delta.kernel.defaults.engine.hadoopio.HadoopOutputFile;
import io.delta.kernel.engine.MetricsReporter;
import io.delta.kernel.engine.ParquetHandler;
import io.delta.kernel.utils.CloseableIterator;
import io.millrace.core.HadoopPaths;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Kernel's own engine, with its writes made safe against racing processes and against failures. */
final class KernelEngine extends DefaultEngine {
    private final Configuration conf;
    private final FileIO files;

    private KernelEngine(Configuration conf, FileIO files) {
        super(files);
        this.conf = conf;
        this.files = files;
    }

    static KernelEngine of(Configuration conf) {
        return new KernelEngine(conf, new HadoopFileIO(conf) {
            @Override
            public OutputFile newOutputFile(String path) {
                return "file".equals(new Path(path).toUri().getScheme())
                        ? new LocalLogFile(conf, path)
                        : super.newOutputFile(path);
            }
        });
    }

    /** Kernel would spell each report as JSON, for a line of the log that is off. */
    @Override
    public List<MetricsReporter> getMetricsReporters() {
        return List.of();
    }

    /** Kernel renames a checkpoint into place on closing it, even when a failure has left out some of its rows. */
    @Override
    public ParquetHandler getParquetHandler() {
        return new DefaultParquetHandler(files) {
            @Override
            public void writeParquetFileAtomically(String path, CloseableIterator<FilteredColumnarBatch> data)
                    throws IOException {
                Path target = new Path(path);
                Path draft = draftOf(target);
                FileSystem fileSystem = HadoopPaths.fileSystem(target, conf);
                try {
                    super.writeParquetFileAtomically(draft.toString(), data);
                    if (!fileSystem.exists(target) && !fileSystem.rename(draft, target) && !fileSystem.exists(target)) {
                        throw new IOException("Cannot rename " + draft + " to " + target);
                    }
                } finally {
                    fileSystem.delete(draft, false);
                }
            }
        };
    }

    private static Path draftOf(Path file) {
        return new Path(file.getParent(), "." + file.getName() + "." + UUID.randomUUID() + ".tmp");
    }

    /**
     * On local disk Hadoop looks for the target and then renames, so two processes could both commit one version. Making
     * a link fails if the name is taken.
     */
    private static final class LocalLogFile extends HadoopOutputFile {
        LocalLogFile(Configuration conf, String path) {
            super(conf, path);
        }

        @Override
        public void writeAtomically(CloseableIterator<String> lines, boolean overwrite) throws IOException {
            Path path = new Path(path());
            java.nio.file.Path target = java.nio.file.Path.of(path.toUri().getPath());
            java.nio.file.Path draft = target.resolveSibling(draftOf(path).getName());
            try (lines) {
                try (BufferedWriter out = Files.newBufferedWriter(draft)) {
                    while (lines.hasNext()) {
                        out.append(lines.next()).append('\n');
                    }
                }
                if (overwrite) {
                    Files.deleteIfExists(target.resolveSibling("." + path.getName() + ".crc"));
                    Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
                } else {
                    Files.createLink(target, draft);
                }
            } finally {
                Files.deleteIfExists(draft);
            }
        }
    }
}
