package io.millrace.tuning.run;

import org.apache.hadoop.fs.LocalFileSystem;

/** Hadoop's local file system, {@code .crc} files included, without a child process for each file. */
public final class ChecksummedLocalFileSystem extends LocalFileSystem {
    public ChecksummedLocalFileSystem() {
        super(new NioRawLocalFileSystem());
    }
}
