package io.millrace.formats.arrow;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import org.apache.hadoop.fs.Path;

/** Bytes that break the format. Whoever knows the file and the offset turns this into the error that users see. */
final class Damage extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Damage(String problem) {
        super(problem);
    }

    static void check(boolean sound, String problem) {
        if (!sound) {
            throw new Damage(problem);
        }
    }

    /** FlatBuffers checks nothing, so bad bytes show as any runtime exception. */
    static MillraceException explain(Path file, long offset, RuntimeException failure) {
        if (failure instanceof MillraceException ours) {
            return ours;
        }
        String problem = failure instanceof Damage ? failure.getMessage() : "it cannot be decoded";
        return new MillraceException(
                ErrorCode.CORRUPT_FILE,
                file + " is damaged at offset " + offset + ": " + problem + ". Restore the file or write it again.",
                failure);
    }
}
