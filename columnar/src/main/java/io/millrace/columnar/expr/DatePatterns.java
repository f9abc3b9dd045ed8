package io.millrace.columnar.expr;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.type.DataType;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Formatting and parsing by Spark's datetime patterns, which are a subset of {@link DateTimeFormatter}'s. */
final class DatePatterns implements Kernel {
    private static final String DEFAULT_PATTERN = "yyyy-MM-dd HH:mm:ss";
    private static final String PARSED_LETTERS = "GyDMLdahKkHmsSVzOXxZ";
    private static final String FORMATTED_LETTERS = PARSED_LETTERS + "EFQq";
    private static final ZoneId UTC = ZoneId.of("UTC");

    private final Compiled<DateTimeFormatter> formatters = new Compiled<>();

    /** Only a string is read by a pattern; anything else is cast. */
    static Expr resolve(Invocation call, DataType result) {
        boolean seconds = call.function().equals("unix_timestamp");
        if (call.type(0).kind() == DataType.Kind.STRING && (seconds || call.size() > 1)) {
            return call.resolved(call.arguments(), result);
        }
        return seconds
                ? call.resolved(List.of(Expressions.cast(call.get(0), DataType.TIMESTAMP)), result)
                : Expressions.cast(call.get(0), result);
    }

    @Override
    public Column apply(Operands in) {
        Text patterns = in.textOr(1, DEFAULT_PATTERN);
        if (in.resultType().isBytes()) {
            long unit = in.function().equals("from_unixtime") ? Casts.MICROS_PER_SECOND : 1;
            long[] micros = in.mapLongs(row -> Math.multiplyExact(in.longs(0)[row], unit))
                    .values();
            return in.mapText((row, out) -> {
                DateTimeFormatter formatter = formatters.get(in, patterns, row, pattern -> compile(pattern, false));
                try {
                    out.append(formatter.format(Dates.dateTime(micros[row]).atZone(UTC)));
                } catch (DateTimeException tooNarrow) {
                    throw in.invalid(row, tooNarrow.getMessage() + ". Change the pattern.");
                }
            });
        }
        if (!in.type(0).isBytes()) {
            return in.mapLongs(row -> in.longs(0)[row] / Casts.MICROS_PER_SECOND);
        }
        Text text = in.text(0);
        DataType.Kind kind = in.resultType().kind();
        return in.mapLongs(row -> {
            DateTimeFormatter formatter = formatters.get(in, patterns, row, pattern -> compile(pattern, true));
            try {
                long micros = micros(formatter.parse(text.string(row)));
                return switch (kind) {
                    case DATE -> Math.floorDiv(micros, Casts.MICROS_PER_DAY);
                    case BIGINT -> micros / Casts.MICROS_PER_SECOND;
                    default -> micros;
                };
            } catch (DateTimeException mismatch) {
                throw in.invalid(
                        row,
                        "The text is no valid time in the pattern '" + patterns.string(row)
                                + "': correct one of them.");
            }
        });
    }

    /** Fields that the pattern lacks are those of 1970-01-01 00:00 UTC. */
    private static long micros(TemporalAccessor parsed) {
        LocalDate date = parsed.query(TemporalQueries.localDate());
        if (date == null) {
            int year = field(parsed, ChronoField.YEAR, 1970);
            date = parsed.isSupported(ChronoField.DAY_OF_YEAR)
                    ? LocalDate.ofYearDay(year, parsed.get(ChronoField.DAY_OF_YEAR))
                    : LocalDate.of(
                            year,
                            field(parsed, ChronoField.MONTH_OF_YEAR, 1),
                            field(parsed, ChronoField.DAY_OF_MONTH, 1));
        }
        LocalTime time = parsed.query(TemporalQueries.localTime());
        if (time == null) {
            int hour = field(parsed, ChronoField.HOUR_OF_AMPM, 0) + 12 * field(parsed, ChronoField.AMPM_OF_DAY, 0);
            time = LocalTime.of(
                    field(parsed, ChronoField.HOUR_OF_DAY, hour),
                    field(parsed, ChronoField.MINUTE_OF_HOUR, 0),
                    field(parsed, ChronoField.SECOND_OF_MINUTE, 0),
                    field(parsed, ChronoField.NANO_OF_SECOND, 0));
        }
        ZoneId zone = Objects.requireNonNullElse(parsed.query(TemporalQueries.zone()), UTC);
        return Dates.micros(date.atTime(time).atZone(zone).toEpochSecond(), time.get(ChronoField.MICRO_OF_SECOND));
    }

    private static int field(TemporalAccessor parsed, ChronoField field, int absent) {
        return parsed.isSupported(field) ? parsed.get(field) : absent;
    }

    private static DateTimeFormatter compile(String pattern, boolean parsing) {
        DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
        boolean hasEra = pattern.replaceAll("'[^']*'", "").contains("G");
        // Each token is quoted text, a run of one letter, or any other character.
        Matcher tokens = Pattern.compile("(?s)(?:'[^']*')+|([A-Za-z])\\1*|.").matcher(pattern);
        while (tokens.find()) {
            String token = tokens.group();
            String letter = tokens.group(1);
            if (letter == null) {
                builder.appendPattern(token);
            } else if (!(parsing ? PARSED_LETTERS : FORMATTED_LETTERS).contains(letter)
                    || token.length() > ("GMLEQq".contains(letter) ? 4 : letter.equals("y") ? 6 : 9)) {
                throw new IllegalArgumentException("Take " + token + " out of the pattern: it is not supported here.");
            } else if (parsing && letter.equals("S")) {
                builder.appendFraction(ChronoField.NANO_OF_SECOND, 1, token.length(), false);
            } else {
                builder.appendPattern(hasEra ? token : token.replace('y', 'u'));
            }
        }
        return builder.toFormatter(Locale.US).withResolverStyle(ResolverStyle.STRICT);
    }
}
