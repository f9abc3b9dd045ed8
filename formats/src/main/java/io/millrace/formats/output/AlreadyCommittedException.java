package io.millrace.formats.output;

import java.io.IOException;

/** An earlier run with the same {@link RunKey} has done the work, so this one succeeds without any. */
public final class AlreadyCommittedException extends IOException {
    private static final long serialVersionUID = 1L;

    AlreadyCommittedException(String message) {
        super(message);
    }
}
