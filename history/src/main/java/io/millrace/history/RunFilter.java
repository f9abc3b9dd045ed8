package io.millrace.history;

import static java.util.Objects.requireNonNull;

import io.millrace.core.RunRecord;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Picks runs. A run must meet every part that is given.
 *
 * @param since the earliest start
 * @param until the first start that is too late
 * @param statuses any of which will do
 */
public record RunFilter(
        @Nullable Instant since,
        @Nullable Instant until,
        List<String> tags,
        Set<RunRecord.Status> statuses,
        @Nullable String user)
        implements Predicate<RunSummary> {
    private static final Pattern AGO = Pattern.compile("(\\d{1,6})([smhdw])");
    private static final Map<String, Duration> UNITS = Map.of(
            "s",
            Duration.ofSeconds(1),
            "m",
            Duration.ofMinutes(1),
            "h",
            Duration.ofHours(1),
            "d",
            Duration.ofDays(1),
            "w",
            Duration.ofDays(7));

    public RunFilter {
        tags = List.copyOf(tags);
        statuses = Set.copyOf(statuses);
    }

    /** Reads an age such as {@code 36h}, a date, or a time, which is UTC unless it has an offset. */
    public static Optional<Instant> parseTime(String text, Instant now) {
        Matcher ago = AGO.matcher(text);
        if (ago.matches()) {
            return Optional.of(
                    now.minus(requireNonNull(UNITS.get(ago.group(2))).multipliedBy(Long.parseLong(ago.group(1)))));
        }
        String time = text.replace(' ', 'T');
        try {
            if (!time.contains("T")) {
                return Optional.of(LocalDate.parse(time).atStartOfDay().toInstant(ZoneOffset.UTC));
            }
            return Optional.of(
                    time.matches(".*T.*[Z+-].*")
                            ? OffsetDateTime.parse(time).toInstant()
                            : LocalDateTime.parse(time).toInstant(ZoneOffset.UTC));
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }

    @Override
    public boolean test(RunSummary run) {
        return (since == null || !run.started().isBefore(since))
                && (until == null || run.started().isBefore(until))
                && tags.stream().allMatch(run::hasTag)
                && (statuses.isEmpty() || statuses.contains(run.status()))
                && (user == null || user.equals(run.user()));
    }
}
