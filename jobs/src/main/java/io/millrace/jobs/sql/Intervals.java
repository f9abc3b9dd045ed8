package io.millrace.jobs.sql;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.type.DataType;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.jobs.sql.Lifted.Interval;
import io.millrace.jobs.sql.Lifted.Interval.Unit;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Interval literals. They are not values: adding one to a date or a timestamp becomes a function call. */
final class Intervals {
    private static final long MICROS_PER_DAY = 86_400_000_000L;
    private static final Map<String, Interval> UNITS = Map.of(
            "year", new Interval(Unit.MONTH, 12),
            "month", new Interval(Unit.MONTH, 1),
            "week", new Interval(Unit.DAY, 7),
            "day", new Interval(Unit.DAY, 1),
            "hour", new Interval(Unit.MICROSECOND, 3_600_000_000L),
            "minute", new Interval(Unit.MICROSECOND, 60_000_000),
            "second", new Interval(Unit.MICROSECOND, 1_000_000),
            "millisecond", new Interval(Unit.MICROSECOND, 1000),
            "microsecond", new Interval(Unit.MICROSECOND, 1));

    private Intervals() {}

    static boolean isUnit(String word) {
        return UNITS.containsKey(singular(word));
    }

    private static String singular(String word) {
        return word.endsWith("s") ? word.substring(0, word.length() - 1) : word;
    }

    /** Reads pairs of amount and unit, such as {@code 1 day 2 hours}. */
    static Interval parse(String text) {
        List<String> words = List.of(text.strip().toLowerCase(Locale.ROOT).split("\\s+", -1));
        Interval total = part(words, 0);
        for (int next = 2; next < words.size(); next += 2) {
            total = plus(total, part(words, next));
        }
        return total;
    }

    private static Interval part(List<String> words, int at) {
        String name = at + 1 < words.size() ? singular(words.get(at + 1)) : "";
        Interval unit = UNITS.get(name);
        String amount = words.get(at);
        if (unit == null || !amount.matches(name.equals("second") ? "[+-]?\\d+(\\.\\d{1,6})?" : "[+-]?\\d+")) {
            throw new MillraceException(
                    ErrorCode.SYNTAX_ERROR,
                    "Write an interval as whole amounts with units, as in INTERVAL 3 DAYS or INTERVAL '1 hour 30"
                            + " minutes'.");
        }
        return checked(unit.unit(), new BigDecimal(amount).multiply(BigDecimal.valueOf(unit.amount())));
    }

    private static Interval plus(Interval first, Interval second) {
        if (first.unit() == second.unit()) {
            return checked(first.unit(), BigDecimal.valueOf(first.amount()).add(BigDecimal.valueOf(second.amount())));
        }
        if (first.unit() == Unit.MONTH || second.unit() == Unit.MONTH) {
            throw new MillraceException(
                    ErrorCode.SYNTAX_ERROR,
                    "An interval cannot mix years or months with shorter units. Add two intervals in turn.");
        }
        return checked(Unit.MICROSECOND, micros(first).add(micros(second)));
    }

    private static BigDecimal micros(Interval interval) {
        return BigDecimal.valueOf(interval.amount())
                .multiply(BigDecimal.valueOf(interval.unit() == Unit.DAY ? MICROS_PER_DAY : 1));
    }

    private static Interval checked(Unit unit, BigDecimal amount) {
        if (amount.abs().toBigInteger().bitLength() >= (unit == Unit.MICROSECOND ? Long.SIZE : Integer.SIZE)) {
            throw new MillraceException(ErrorCode.SYNTAX_ERROR, "The interval is too long. Use a shorter one.");
        }
        return new Interval(unit, amount.longValue());
    }

    /** Moves a date or a timestamp by an amount, which is an int unless it counts microseconds. */
    static Expr add(Expr time, Unit unit, Expr amount) {
        DataType.Kind kind = time.type().kind();
        if (kind == DataType.Kind.DATE && unit != Unit.MICROSECOND) {
            return Expressions.call(unit == Unit.MONTH ? "add_months" : "date_add", List.of(time, amount));
        }
        if (kind != DataType.Kind.DATE && kind != DataType.Kind.TIMESTAMP && kind != DataType.Kind.TIMESTAMP_NTZ) {
            throw new MillraceException(
                    ErrorCode.TYPE_MISMATCH,
                    "An interval moves a date or a timestamp, but " + time + " is of type " + time.type()
                            + ". Cast it first.");
        }
        return Expressions.call("timestampadd", List.of(Literals.string(unit.name()), amount, time));
    }
}
