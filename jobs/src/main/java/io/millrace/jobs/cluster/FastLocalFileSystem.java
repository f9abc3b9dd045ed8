package io.millrace.jobs.cluster;

import io.millrace.core.ConfirmsListings;
import io.millrace.core.HadoopPaths;
import io.millrace.tuning.run.NioRawLocalFileSystem;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystems;
import java.util.List;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;

/**
 * The local file system without child processes and without {@code .crc} files. A {@code .crc} file that another program
 * wrote is hidden from listings, and is removed or renamed with its file so that it never describes other bytes.
 */
public final class FastLocalFileSystem extends LocalFileSystem implements ConfirmsListings {
    /** For Hadoop's reflection; use {@link #install}. */
    public FastLocalFileSystem() {
        super(new NioRawLocalFileSystem());
    }

    /** Makes {@code file:} paths under this configuration use this class, unless it already names another. */
    public static void install(Configuration conf) {
        if (conf.get(HadoopPaths.LOCAL_CLASS) == null
                && FileSystems.getDefault().supportedFileAttributeViews().contains("unix")) {
            conf.set(HadoopPaths.LOCAL_CLASS, FastLocalFileSystem.class.getName());
            // Hadoop's cache is keyed by scheme: it may hold the stock class, and must not hand ours to other code.
            conf.setBoolean(HadoopPaths.LOCAL_UNCACHED, true);
        }
    }

    /** Undoes {@link #install}: a container opens its local file system before it can load our classes. */
    static void uninstall(Configuration conf) {
        if (FastLocalFileSystem.class.getName().equals(conf.get(HadoopPaths.LOCAL_CLASS))) {
            conf.unset(HadoopPaths.LOCAL_CLASS);
            conf.unset(HadoopPaths.LOCAL_UNCACHED);
        }
    }

    @Override
    public void initialize(URI name, Configuration conf) throws IOException {
        super.initialize(name, conf);
        setWriteChecksum(false);
    }

    @Override
    public boolean stillLists(Path folder, Predicate<String> matters, List<FileStatus> earlier) {
        return ((ConfirmsListings) getRaw()).stillLists(folder, matters, earlier);
    }

    @Override
    public FSDataInputStream open(Path file, int bufferSize) throws IOException {
        return getRaw().open(file, bufferSize);
    }
}
