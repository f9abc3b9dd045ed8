package io.millrace.tuning.run;

import java.io.IOException;
import org.apache.hadoop.fs.EtagSource;
import org.apache.hadoop.fs.FileStatus;

/** A local file's status, with an ETag that differs even for a replacement of the same length and time. */
final class LocalFileStatus extends FileStatus implements EtagSource {
    private static final long serialVersionUID = 1;

    private final long inode;
    private final long changedNanos;

    /** @param changedNanos the inode's time of change, which no program can set */
    LocalFileStatus(FileStatus status, long inode, long changedNanos) throws IOException {
        super(status);
        this.inode = inode;
        this.changedNanos = changedNanos;
    }

    @Override
    public String getEtag() {
        return inode + "-" + changedNanos;
    }
}
