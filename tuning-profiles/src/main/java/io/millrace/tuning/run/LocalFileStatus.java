package io.millrace.tuning.run;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.IOException;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import org.apache.hadoop.fs.EtagSource;
import org.apache.hadoop.fs.FileStatus;

/** A local file's status, with an ETag that differs even for a replacement of the same length and time. */
final class LocalFileStatus extends FileStatus implements EtagSource {
    /** The attributes that tell versions apart. No program can set the time of change, and a new mode moves it too. */
    static final String VERSION = "ino,ctime,size,lastModifiedTime";

    private static final long serialVersionUID = 1;

    private final long inode;
    private final long changedNanos;

    LocalFileStatus(FileStatus status, Map<String, Object> attributes) throws IOException {
        super(status);
        inode = inode(attributes);
        changedNanos = changedNanos(attributes);
    }

    boolean isVersion(Map<String, Object> attributes) {
        return inode == inode(attributes)
                && changedNanos == changedNanos(attributes)
                && getLen() == (long) requireNonNull(attributes.get("size"))
                && getModificationTime() == ((FileTime) requireNonNull(attributes.get("lastModifiedTime"))).toMillis();
    }

    @Override
    public String getEtag() {
        return inode + "-" + changedNanos;
    }

    private static long inode(Map<String, Object> attributes) {
        return (long) requireNonNull(attributes.get("ino"));
    }

    private static long changedNanos(Map<String, Object> attributes) {
        return ((FileTime) requireNonNull(attributes.get("ctime"))).to(NANOSECONDS);
    }
}
