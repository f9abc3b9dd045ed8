package io.millrace.formats.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.util.UUID;
import org.apache.hadoop.fs.Path;

/**
 * What makes a retry safe: the user's {@code --run-id}, and a digest of the arguments that decide the result. A protocol
 * stores both in the same commit as the data.
 */
public record RunKey(String id, long argumentsDigest) {
    private static final int LONGEST_ID = 250;

    public RunKey {
        if (id.isBlank() || id.length() > LONGEST_ID) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    "--run-id must have 1 to " + LONGEST_ID + " characters. Check that its variable is set.");
        }
    }

    /** The digest is never negative. */
    public static RunKey of(String id, String arguments) {
        return new RunKey(id, UUID.nameUUIDFromBytes(arguments.getBytes(UTF_8)).getMostSignificantBits() >>> 1);
    }

    /**
     * What to throw on finding this id committed to an output.
     *
     * @throws MillraceException if that run had other arguments
     */
    public AlreadyCommittedException committed(Path output, long storedDigest) {
        if (storedDigest != argumentsDigest) {
            throw new MillraceException(
                    ErrorCode.RUN_ID_REUSED,
                    "The run id \"" + id + "\" is already committed to " + output + " with other arguments. Repeat"
                            + " those, or give new work a new --run-id.");
        }
        return new AlreadyCommittedException("The run id \"" + id + "\" is already committed to " + output + ".");
    }
}
