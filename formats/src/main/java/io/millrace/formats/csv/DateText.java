package io.millrace.formats.csv;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.text.Format;
import java.text.ParsePosition;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a date, with or without a time, in the usual spellings or by the user's pattern. Reused from field to field. */
final class DateText {
    static final long INVALID = Long.MIN_VALUE;

    private static final long MICROS_PER_SECOND = 1_000_000;
    private static final long SECONDS_PER_DAY = 86_400;
    private static final List<String> MONTHS = Stream.of(Month.values())
            .map(month -> month.name().toLowerCase(Locale.ROOT))
            .toList();
    private static final List<String> PATTERNS_OF_ORDER_ALONE =
            List.of("dd/MM/yyyy", "d/M/yyyy", "MM/dd/yyyy", "M/d/yyyy");

    /** Which comes first in a date such as 03/04/2024. */
    enum Order {
        UNKNOWN,
        DAY_FIRST,
        MONTH_FIRST;

        static Order of(String pattern) {
            return pattern.startsWith("d") ? DAY_FIRST : pattern.startsWith("M") ? MONTH_FIRST : UNKNOWN;
        }
    }

    boolean hasTime;

    /** Whether the day and the month may be the other way round. */
    boolean needsOrder;

    private final @Nullable Format pattern;
    private Cell cell = new Cell();
    private int at;
    private int year;
    private int month;
    private int day;
    private int secondOfDay;
    private int micros;
    private int offsetSeconds;

    DateText(@Nullable String pattern) {
        this.pattern = pattern == null || PATTERNS_OF_ORDER_ALONE.contains(pattern) ? null : compile(pattern);
    }

    private static Format compile(String pattern) {
        try {
            return new DateTimeFormatterBuilder()
                    .parseCaseInsensitive()
                    .appendPattern(pattern)
                    .parseDefaulting(ChronoField.ERA, 1)
                    .toFormatter(Locale.US)
                    .withResolverStyle(ResolverStyle.STRICT)
                    .toFormat();
        } catch (IllegalArgumentException e) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    "\"" + pattern + "\" is no date pattern (" + e.getMessage()
                            + "). Give --date-format one such as dd/MM/yyyy.",
                    e);
        }
    }

    /** Whether the text has the form of a date. {@link #days} tells whether there is such a day. */
    boolean parse(Cell text) {
        cell = text;
        at = text.from;
        hasTime = false;
        needsOrder = false;
        secondOfDay = 0;
        micros = 0;
        offsetSeconds = 0;
        return (pattern != null && byPattern(pattern)) || (date() && (at == cell.to || time()));
    }

    /** Days since 1970, or {@link #INVALID}. */
    long days(Order order) {
        boolean swapped = needsOrder && order == Order.MONTH_FIRST;
        int trueMonth = swapped ? day : month;
        int trueDay = swapped ? month : day;
        if ((needsOrder && order == Order.UNKNOWN)
                || trueMonth < 1
                || trueMonth > 12
                || trueDay < 1
                || (trueDay > 28 && trueDay > Month.of(trueMonth).length(Year.isLeap(year)))) {
            return INVALID;
        }
        return LocalDate.of(year, trueMonth, trueDay).toEpochDay();
    }

    /** Microseconds since 1970, or {@link #INVALID}. */
    long micros(Order order, boolean appliesZone) {
        long days = days(order);
        long seconds = days * SECONDS_PER_DAY + secondOfDay - (appliesZone ? offsetSeconds : 0);
        return days == INVALID || Math.abs(seconds) >= Long.MAX_VALUE / MICROS_PER_SECOND
                ? INVALID
                : seconds * MICROS_PER_SECOND + micros;
    }

    private boolean byPattern(Format format) {
        String text = cell.toString();
        ParsePosition position = new ParsePosition(0);
        TemporalAccessor parsed = (TemporalAccessor) format.parseObject(text, position);
        LocalDate date = parsed == null || position.getIndex() < text.length()
                ? null
                : parsed.query(TemporalQueries.localDate());
        if (parsed == null || date == null) {
            return false;
        }
        LocalTime time = parsed.query(TemporalQueries.localTime());
        if (time == null && parsed.isSupported(ChronoField.HOUR_OF_AMPM)) {
            return false;
        }
        year = date.getYear();
        month = date.getMonthValue();
        day = date.getDayOfMonth();
        if (time != null) {
            ZoneId zone = parsed.query(TemporalQueries.zone());
            hasTime = true;
            secondOfDay = time.toSecondOfDay();
            micros = time.get(ChronoField.MICRO_OF_SECOND);
            offsetSeconds = zone == null
                    ? 0
                    : zone.getRules().getOffset(date.atTime(time)).getTotalSeconds();
        }
        return true;
    }

    private boolean date() {
        int first = cell.peek(at);
        if (first == '+' || first == '-') {
            at++;
            int digits = number(4, 7);
            year = first == '-' ? -digits : digits;
            return digits >= 0 && monthAndDay('-');
        }
        if (!cell.isDigit(at)) {
            month = monthName();
            day = month > 0 && take(' ') ? number(1, 2) : -1;
            take(',');
            return day > 0 && yearAfter(' ');
        }
        int leading = number(1, 4);
        int separator = cell.peek(at);
        boolean numeric = separator == '-' || separator == '/' || separator == '.';
        if (at - cell.from == 4) {
            year = leading;
            return numeric && monthAndDay(separator);
        }
        if (at - cell.from > 2 || !(numeric || separator == ' ')) {
            return false;
        }
        at++;
        day = leading;
        if (cell.isDigit(at)) {
            // Dates with dots have the day first wherever they are in use.
            needsOrder = separator != '.';
            month = numeric ? number(1, 2) : -1;
        } else {
            month = monthName();
        }
        return month > 0 && yearAfter(separator);
    }

    private boolean monthAndDay(int separator) {
        month = take(separator) ? number(1, 2) : -1;
        day = take(separator) ? number(1, 2) : -1;
        return month > 0 && day > 0;
    }

    private boolean yearAfter(int separator) {
        year = take(separator) ? number(4, 4) : -1;
        return year >= 0;
    }

    private int monthName() {
        int length = 0;
        while (Character.isLetter(cell.peek(at + length))) {
            length++;
        }
        for (int index = 0; index < MONTHS.size() && length >= 3; index++) {
            String name = MONTHS.get(index);
            if (length <= name.length() && cell.hasAt(at, name.substring(0, length))) {
                at += length;
                return index + 1;
            }
        }
        return -1;
    }

    private boolean time() {
        hasTime = true;
        int hour = take('T') || take(' ') ? number(1, 2) : -1;
        int minute = take(':') ? number(2, 2) : -1;
        int second = take(':') ? number(2, 2) : 0;
        if (take('.')) {
            for (int unit = 100_000; cell.isDigit(at); unit /= 10) {
                micros += unit * (cell.bytes[at++] - '0');
            }
        }
        take(' ');
        if (cell.hasAt(at, "am") || cell.hasAt(at, "pm")) {
            hour = hour < 1 || hour > 12 ? -1 : hour % 12 + (cell.hasAt(at, "pm") ? 12 : 0);
            at += 2;
            take(' ');
        }
        secondOfDay = hour * 3600 + minute * 60 + second;
        return (hour | minute | second) >= 0 && hour < 24 && minute < 60 && second < 60 && (at == cell.to || zone());
    }

    private boolean zone() {
        if (cell.hasAt(at, "utc") || cell.hasAt(at, "gmt") || cell.hasAt(at, "z")) {
            return cell.to - at == (cell.hasAt(at, "z") ? 1 : 3);
        }
        int sign = take('-') ? -1 : take('+') ? 1 : 0;
        int hours = number(2, 2);
        int minutes = take(':') || at < cell.to ? number(2, 2) : 0;
        offsetSeconds = sign * (hours * 3600 + minutes * 60);
        return sign != 0 && (hours | minutes) >= 0 && hours <= 18 && minutes < 60 && at == cell.to;
    }

    private boolean take(int expected) {
        boolean found = cell.peek(at) == expected;
        at += found ? 1 : 0;
        return found;
    }

    /** Takes up to {@code most} digits. Returns their value, or -1 if they are too few. */
    private int number(int least, int most) {
        byte[] bytes = cell.bytes;
        int end = Math.min(cell.to, at + most);
        int next = at;
        int value = 0;
        while (next < end && bytes[next] >= '0' && bytes[next] <= '9') {
            value = value * 10 + bytes[next++] - '0';
        }
        int count = next - at;
        at = next;
        return count < least ? -1 : value;
    }
}
