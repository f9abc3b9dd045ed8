package io.millrace.columnar.expr;

import io.millrace.columnar.batch.Column;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.IsoFields;

/** Fields of dates and times, and arithmetic on dates, in the proleptic Gregorian calendar. */
final class Dates implements Kernel {
    @Override
    public Column apply(Operands in) {
        long[] first = in.longs(0);
        return in.mapLongs(
                switch (in.function()) {
                    case "year" -> row -> LocalDate.ofEpochDay(first[row]).getYear();
                    case "quarter" -> row -> (LocalDate.ofEpochDay(first[row]).getMonthValue() + 2) / 3;
                    case "month" -> row -> LocalDate.ofEpochDay(first[row]).getMonthValue();
                    case "day" -> row -> LocalDate.ofEpochDay(first[row]).getDayOfMonth();
                    // Day 0 was a Thursday, and Sunday is 1.
                    case "dayofweek" -> row -> Math.floorMod(first[row] + 4, 7) + 1L;
                    case "dayofyear" -> row -> LocalDate.ofEpochDay(first[row]).getDayOfYear();
                    case "weekofyear" -> row -> LocalDate.ofEpochDay(first[row]).get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
                    case "hour" -> row -> secondOfDay(first[row]) / 3600;
                    case "minute" -> row -> secondOfDay(first[row]) / 60 % 60;
                    case "second" -> row -> secondOfDay(first[row]) % 60;
                    case "date_add" -> row -> Math.toIntExact(first[row] + in.longs(1)[row]);
                    case "date_sub", "datediff" -> row -> Math.toIntExact(first[row] - in.longs(1)[row]);
                    case "add_months" ->
                        row -> days(LocalDate.ofEpochDay(first[row]).plusMonths(in.longs(1)[row]));
                    case "last_day" ->
                        row -> {
                            LocalDate date = LocalDate.ofEpochDay(first[row]);
                            return days(date.withDayOfMonth(date.lengthOfMonth()));
                        };
                    default -> row -> makeDate(in, row);
                });
    }

    static long secondOfDay(long micros) {
        return Math.floorMod(micros, Casts.MICROS_PER_DAY) / Casts.MICROS_PER_SECOND;
    }

    static LocalDateTime dateTime(long micros) {
        int nanos = (int) Math.floorMod(micros, Casts.MICROS_PER_SECOND) * 1000;
        return LocalDateTime.ofEpochSecond(Math.floorDiv(micros, Casts.MICROS_PER_SECOND), nanos, ZoneOffset.UTC);
    }

    /** Throws {@link ArithmeticException} past the range of timestamps. */
    static long micros(long seconds, long fraction) {
        // The earliest second is only partly in range, so negative times count back from the next one.
        long borrowed = seconds < 0 ? 1 : 0;
        return Math.addExact(
                Math.multiplyExact(seconds + borrowed, Casts.MICROS_PER_SECOND),
                fraction - borrowed * Casts.MICROS_PER_SECOND);
    }

    private static long days(LocalDate date) {
        return Math.toIntExact(date.toEpochDay());
    }

    private static long makeDate(Operands in, int row) {
        try {
            return days(LocalDate.of((int) in.longs(0)[row], (int) in.longs(1)[row], (int) in.longs(2)[row]));
        } catch (DateTimeException noSuchDate) {
            throw in.invalid(row, noSuchDate.getMessage() + ". Filter such rows out.");
        }
    }
}
