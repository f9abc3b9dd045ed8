package io.millrace.formats;

/** Bytes that break their format. {@link FileVersion#corrupt} turns this into the error that users see. */
public final class MalformedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public MalformedException(String problem) {
        super(problem);
    }

    public MalformedException(String problem, Throwable cause) {
        super(problem, cause);
    }

    public static void check(boolean sound, String problem) {
        if (!sound) {
            throw new MalformedException(problem);
        }
    }
}
