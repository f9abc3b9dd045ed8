package io.millrace.core;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A failure whose message tells the user what went wrong, where, and what to do next. */
public final class MillraceException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ErrorCode code;
    private final String detail;

    /** {@code detail} says what went wrong, where, and what to do. The message is the code and then that. */
    public MillraceException(ErrorCode code, String detail) {
        this(code, detail, null);
    }

    /** The same, with the exception behind it. */
    public MillraceException(ErrorCode code, String detail, @Nullable Throwable cause) {
        super(code + ": " + detail, cause);
        this.code = code;
        this.detail = detail;
    }

    /** Finds our own error among the causes of a failure, or else classifies it. */
    public static MillraceException from(Throwable failure) {
        IOException firstIo = null;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof MillraceException ours) {
                return ours;
            }
            if (cause instanceof OutOfMemoryError) {
                return new MillraceException(
                        ErrorCode.OUT_OF_MEMORY,
                        "The Java heap ran out (" + cause.getMessage() + "). Raise -Xmx in MILLRACE_OPTS, or on a"
                                + " cluster mapreduce.map.memory.mb and mapreduce.reduce.memory.mb.",
                        failure);
            }
            if (firstIo == null && cause instanceof IOException io) {
                firstIo = io;
            }
        }
        if (firstIo != null) {
            // A remote exception's message carries the server's stack trace after its first line.
            String what =
                    String.valueOf(firstIo.getMessage()).lines().findFirst().orElse("");
            return new MillraceException(
                    ErrorCode.IO_ERROR,
                    what + " (" + firstIo.getClass().getSimpleName()
                            + "). Check that the file system is reachable, permits this and has room.",
                    failure);
        }
        return new MillraceException(
                ErrorCode.INTERNAL_ERROR,
                failure + ". This is a fault in Millrace: please report it with the output of --verbose.",
                failure);
    }

    /** What a program should test, since the words of the message may change. */
    public ErrorCode code() {
        return code;
    }

    /** The message without its code. */
    public String detail() {
        return detail;
    }

    /** What ends a run whose thread was interrupted. */
    public static MillraceException interrupted() {
        return new MillraceException(ErrorCode.INTERRUPTED, "The run was stopped, and published nothing.");
    }
}
