package io.millrace.columnar.expr;

import io.millrace.columnar.batch.Column;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;

/** Functions that take a unit of time by name. */
final class TimeUnits implements Kernel {
    private final Compiled<Unit> units = new Compiled<>();

    /** A unit is either a fixed time or a number of months. */
    private enum Unit {
        UNKNOWN(0, 0),
        MICROSECOND(1, 0),
        MILLISECOND(1000, 0),
        SECOND(Casts.MICROS_PER_SECOND, 0),
        MINUTE(60 * Casts.MICROS_PER_SECOND, 0),
        HOUR(3600 * Casts.MICROS_PER_SECOND, 0),
        DAY(Casts.MICROS_PER_DAY, 0),
        WEEK(7 * Casts.MICROS_PER_DAY, 0),
        MONTH(0, 1),
        QUARTER(0, 3),
        YEAR(0, 12);

        final long micros;
        final int months;

        Unit(long micros, int months) {
            this.micros = micros;
            this.months = months;
        }

        static Unit named(String name) {
            String upper = name.toUpperCase(Locale.ROOT);
            return switch (upper) {
                case "DD" -> DAY;
                case "MM", "MON" -> MONTH;
                case "YY", "YYYY" -> YEAR;
                default ->
                    Arrays.stream(values())
                            .filter(unit -> unit.name().equals(upper))
                            .findFirst()
                            .orElse(UNKNOWN);
            };
        }
    }

    @Override
    public Column apply(Operands in) {
        Text names = in.text(in.function().equals("trunc") ? 1 : 0);
        IntFunction<Unit> unitAt = row -> units.get(in, names, row, Unit::named);
        return in.mapLongs(
                switch (in.function()) {
                    case "trunc" ->
                        row -> {
                            Unit unit = unitAt.apply(row);
                            return unit.compareTo(Unit.WEEK) < 0
                                    ? in.setNull(row)
                                    : Math.toIntExact(firstDay(unit, in.longs(0)[row]));
                        };
                    case "date_trunc" ->
                        row -> {
                            Unit unit = unitAt.apply(row);
                            return unit == Unit.UNKNOWN ? in.setNull(row) : truncate(unit, in.longs(1)[row]);
                        };
                    case "timestampadd" ->
                        row -> add(known(in, row, unitAt.apply(row)), in.longs(1)[row], in.longs(2)[row]);
                    default -> row -> between(known(in, row, unitAt.apply(row)), in.longs(1)[row], in.longs(2)[row]);
                });
    }

    private static Unit known(Operands in, int row, Unit unit) {
        if (unit == Unit.UNKNOWN) {
            throw in.invalid(
                    row, "Use one of the units " + List.of(Unit.values()).subList(1, Unit.values().length) + ".");
        }
        return unit;
    }

    /** Weeks start on Monday. */
    private static long firstDay(Unit unit, long days) {
        if (unit == Unit.WEEK) {
            return days - Math.floorMod(days + 3, 7);
        }
        LocalDate date = LocalDate.ofEpochDay(days);
        int month = date.getMonthValue();
        return LocalDate.of(date.getYear(), month - (month - 1) % unit.months, 1)
                .toEpochDay();
    }

    private static long truncate(Unit unit, long micros) {
        return unit.compareTo(Unit.WEEK) < 0
                ? Math.subtractExact(micros, Math.floorMod(micros, unit.micros))
                : Math.multiplyExact(firstDay(unit, Math.floorDiv(micros, Casts.MICROS_PER_DAY)), Casts.MICROS_PER_DAY);
    }

    private static long add(Unit unit, long count, long micros) {
        if (unit.months == 0) {
            return Math.addExact(micros, Math.multiplyExact(count, unit.micros));
        }
        LocalDateTime later = Dates.dateTime(micros).plusMonths(Math.multiplyExact(count, unit.months));
        return Dates.micros(later.toEpochSecond(ZoneOffset.UTC), later.get(ChronoField.MICRO_OF_SECOND));
    }

    private static long between(Unit unit, long from, long to) {
        return unit.months == 0
                ? Math.subtractExact(to, from) / unit.micros
                : ChronoUnit.MONTHS.between(Dates.dateTime(from), Dates.dateTime(to)) / unit.months;
    }
}
