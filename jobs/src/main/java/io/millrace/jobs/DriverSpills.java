package io.millrace.jobs;

import io.millrace.columnar.shuffle.SpillFolders;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the spills of a stage in the driver in {@linkplain ScratchFolder scratch folders}, which a later run clears if this
 * one is killed. They are made on first use, since most small stages never touch the disk.
 */
final class DriverSpills implements SpillFolders, Closeable {
    private final Configuration conf;
    private final String id;
    private @Nullable Opened opened;

    private record Opened(SpillFolders folders, Closeable removal) {}

    DriverSpills(Configuration conf, String id) {
        this.conf = conf;
        this.id = id;
    }

    synchronized SpillFolders open() throws IOException {
        if (opened == null) {
            Configuration own = new Configuration(conf);
            Closeable removal = ScratchFolder.forLocalRunner(own, id);
            opened = new Opened(SpillFolders.of(own), removal);
        }
        return opened.folders();
    }

    @Override
    public Path newFile() throws IOException {
        return open().newFile();
    }

    @Override
    public synchronized void close() throws IOException {
        if (opened != null) {
            opened.removal().close();
        }
    }
}
