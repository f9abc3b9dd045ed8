package io.millrace.combiners.proof;

import io.millrace.combiners.fold.ValueFold;
import java.util.Optional;

/**
 * Whether a reducer, or a job, can have a combiner.
 *
 * @param fold present if it can
 * @param valueClass what the reducer takes its values to be, if it looks at them
 * @param reason what was proved, or what stands in the way
 */
public record Verdict(Optional<ValueFold> fold, Optional<String> valueClass, String reason) {
    static Verdict refused(String reason) {
        return new Verdict(Optional.empty(), Optional.empty(), reason);
    }

    /** Starts with {@code combinable} or {@code not-combinable}. */
    @Override
    public String toString() {
        return (fold.isPresent() ? "combinable: " : "not-combinable: ") + reason;
    }
}
