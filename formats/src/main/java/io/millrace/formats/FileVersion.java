package io.millrace.formats;

import io.millrace.core.ErrorCode;
import io.millrace.core.LocalChecksums;
import io.millrace.core.MillraceException;
import java.io.IOException;
import java.io.Serializable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A file as it was when listed. Offsets that a plan took from it hold for this version only. */
public record FileVersion(Path path, long length, long modifiedMillis) implements Serializable {
    public static FileVersion of(FileStatus status) {
        return new FileVersion(status.getPath(), status.getLen(), status.getModificationTime());
    }

    public boolean matches(long otherLength, long otherMillis) {
        // Some object stores give milliseconds in a listing, but only seconds for a single file.
        return length == otherLength && modifiedMillis / 1000 == otherMillis / 1000;
    }

    /** As {@code equals}, whose first call on a record costs a cold JVM tens of milliseconds. */
    public boolean isSameAs(FileVersion other) {
        return path.equals(other.path) && matches(other.length, other.modifiedMillis);
    }

    /** Asks storage for the file's status, and fails unless that is still this version's. */
    public FileStatus requireUnchanged(FileSystem fileSystem) throws IOException {
        FileStatus now = fileSystem.getFileStatus(path);
        if (!matches(now.getLen(), now.getModificationTime())) {
            throw new MillraceException(
                    ErrorCode.IO_ERROR,
                    path + " changed after the job was planned. Run again once nothing is writing to it.");
        }
        return now;
    }

    public FSDataInputStream open(Configuration conf) throws IOException {
        return LocalChecksums.bypassedFor(path, conf).open(path);
    }

    /** Classifies a failure to decode some part of the file. Libraries report bad bytes by any runtime exception. */
    public MillraceException corrupt(String part, long offset, RuntimeException failure) {
        if (failure instanceof MillraceException ours) {
            return ours;
        }
        String problem = failure instanceof MalformedException ? failure.getMessage() : "it cannot be decoded";
        return new MillraceException(
                ErrorCode.CORRUPT_FILE,
                path + " is damaged in " + part + " at offset " + offset + ": " + problem
                        + ". Restore the file or write it again.",
                failure);
    }

    public MillraceException unsupported(String reason) {
        return new MillraceException(ErrorCode.UNSUPPORTED_FILE, path + " " + reason);
    }
}
