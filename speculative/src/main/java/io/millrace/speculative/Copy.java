package io.millrace.speculative;

import io.millrace.core.CopyNote;
import java.util.Comparator;
import java.util.Locale;

/**
 * A task that should get another attempt.
 *
 * @param of the attempt that gives the reason
 * @param figure for a stall the seconds of silence, and otherwise how many times slower than its peers it is
 * @param secondsLeft until that attempt finishes or, if stalled, times out; infinite for never
 */
record Copy(Runner of, Cause cause, double figure, double secondsLeft) {
    private static final double YEAR_SECONDS = 365 * 86_400.0;

    /** Stalls first, since they never end. Then the longest time left. */
    static final Comparator<Copy> MOST_URGENT_FIRST = Comparator.comparing((Copy copy) -> copy.cause != Cause.STALL)
            .thenComparingDouble(copy -> copy.cause == Cause.STALL ? -copy.figure : -copy.secondsLeft)
            .thenComparingInt(copy -> copy.of.task());

    enum Cause {
        STALL,
        SLOW,
        SLOW_NODE
    }

    CopyNote note(int copyNumber, long nowMillis) {
        String phase = of.pace().phase().name().toLowerCase(Locale.ROOT);
        String what = cause == Cause.STALL
                ? String.format(Locale.ROOT, "was silent for %.0f s", figure)
                : String.format(Locale.ROOT, "was %.1f times slower than its peers", figure);
        String why = "attempt " + of.number() + " " + what + " in the " + phase + " phase, on "
                + (cause == Cause.SLOW_NODE ? "the slow node " : "") + of.node();
        long endMillis = secondsLeft < YEAR_SECONDS ? nowMillis + (long) (1000 * secondsLeft) : 0;
        return new CopyNote(copyNumber, why, cause == Cause.STALL, endMillis);
    }
}
