package io.millrace.formats.parquet.read;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** A file as it was when listed. Offsets taken from its footer hold for this version only. */
record FileVersion(Path path, long length, long modifiedSeconds) {
    private static final long SMALL_BYTES = 1 << 20;

    static FileVersion of(FileStatus status) {
        // Some object stores give milliseconds in a listing, but only seconds for a single file.
        return new FileVersion(status.getPath(), status.getLen(), status.getModificationTime() / 1000);
    }

    boolean matches(long otherLength, long modifiedMillis) {
        return length == otherLength && modifiedSeconds == modifiedMillis / 1000;
    }

    boolean isSmall() {
        return length <= SMALL_BYTES;
    }

    boolean isSameAs(FileVersion other) {
        return path.equals(other.path) && length == other.length && modifiedSeconds == other.modifiedSeconds;
    }

    /** Classifies a failure to decode some part of the file. Libraries report bad bytes by any runtime exception. */
    MillraceException corrupt(String part, long offset, RuntimeException failure) {
        if (failure instanceof MillraceException ours) {
            return ours;
        }
        String problem = failure instanceof MalformedException ? failure.getMessage() : "it cannot be decoded";
        return new MillraceException(
                ErrorCode.CORRUPT_FILE,
                path() + " is damaged in " + part + " at offset " + offset + ": " + problem
                        + ". Restore the file or write it again.",
                failure);
    }

    MillraceException unsupported(String reason) {
        return new MillraceException(ErrorCode.UNSUPPORTED_FILE, path() + " " + reason);
    }
}
