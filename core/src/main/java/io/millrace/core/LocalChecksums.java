package io.millrace.core;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Hadoop's local file system keeps a {@code .crc} file beside each file that it writes. Checking it opens both again for
 * every read at an offset, and refuses a file that another program has replaced since. So inputs are read without it.
 */
public final class LocalChecksums {
    private LocalChecksums() {}

    /** The path's file system, or what lies under it if that is the local one. */
    public static FileSystem bypassedFor(Path file, Configuration conf) throws IOException {
        FileSystem found = HadoopPaths.fileSystem(file, conf);
        return found instanceof LocalFileSystem local ? local.getRaw() : found;
    }
}
