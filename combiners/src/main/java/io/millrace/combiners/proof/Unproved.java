package io.millrace.combiners.proof;

/** Ends a proof. The message is the reason that the user sees. */
final class Unproved extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String reason;

    Unproved(String reason) {
        super(reason, null, false, false);
        this.reason = reason;
    }

    String reason() {
        return reason;
    }
}
