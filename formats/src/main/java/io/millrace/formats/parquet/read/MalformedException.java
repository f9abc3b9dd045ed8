package io.millrace.formats.parquet.read;

/** Bytes that break the format. Whoever knows the file and the offset turns this into the error that users see. */
final class MalformedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    MalformedException(String problem) {
        super(problem);
    }

    MalformedException(String problem, Throwable cause) {
        super(problem, cause);
    }

    static void check(boolean sound, String problem) {
        if (!sound) {
            throw new MalformedException(problem);
        }
    }
}
