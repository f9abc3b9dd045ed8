package io.millrace.core;

import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Why a copy was started. It travels as a line in the diagnostics of the racing attempts, which Hadoop shows in its web
 * pages and keeps in the job's history.
 *
 * @param attempt the copy's number within its task
 * @param why one line
 * @param stalled whether the original had stopped, rather than being slow
 * @param endMillis when the original would have finished, or if stalled have timed out; 0 for never
 */
public record CopyNote(int attempt, String why, boolean stalled, long endMillis) {
    private static final Pattern LINE = Pattern.compile("Millrace started attempt (\\d{1,9}) because (.*)\\. It would"
            + " (finish|time out) (?:never|at about (\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\dZ))\\.");

    /** The notes among an attempt's diagnostics. */
    public static List<CopyNote> in(String diagnostics) {
        List<CopyNote> notes = new ArrayList<>();
        for (Matcher line = LINE.matcher(diagnostics); line.find(); ) {
            notes.add(new CopyNote(
                    Integer.parseInt(line.group(1)),
                    line.group(2),
                    line.group(3).equals("time out"),
                    millis(line.group(4))));
        }
        return notes;
    }

    /** A task's own error message lands among the diagnostics too, and may look like anything. */
    private static long millis(@Nullable String instant) {
        try {
            return instant == null ? 0 : Instant.parse(instant).toEpochMilli();
        } catch (DateTimeParseException malformed) {
            return 0;
        }
    }

    public String line() {
        String when = endMillis == 0
                ? "never"
                : "at about " + Instant.ofEpochMilli(endMillis).truncatedTo(ChronoUnit.SECONDS);
        return "Millrace started attempt " + attempt + " because " + why + ". It would "
                + (stalled ? "time out " : "finish ") + when + ".";
    }
}
