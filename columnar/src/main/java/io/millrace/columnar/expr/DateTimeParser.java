package io.millrace.columnar.expr;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.type.DataType;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** Casts strings to dates and timestamps: {@code yyyy[-m[-d[ h[:m[:s[.fraction][zone]]]]]]}, with a space or T. */
final class DateTimeParser {
    private static final long INVALID = Long.MIN_VALUE;

    private final Cursor cursor = new Cursor();
    private String zoneName = "Z";
    private ZoneId zone = ZoneOffset.UTC;

    Column parse(Operands in) {
        Text text = in.text(0);
        DataType.Kind kind = in.resultType().kind();
        return in.mapLongs(row -> {
            cursor.open(text, row);
            long value = kind == DataType.Kind.DATE ? date(7) : timestamp(kind == DataType.Kind.TIMESTAMP);
            return value != INVALID && TypeRules.holds(in.resultType(), value) ? value : in.malformed(row);
        });
    }

    /** Stops at the end, or at a space or T after the day. */
    private long date(int mostYearDigits) {
        int sign = cursor.sign();
        int year = cursor.field(4, mostYearDigits);
        int month = nextField('-', 1);
        int day = nextField('-', 1);
        if (year < 0
                || month < 1
                || month > 12
                || day < 1
                || day > Month.of(month).length(Year.isLeap(year))) {
            return INVALID;
        }
        return cursor.atEnd() || cursor.peek() == ' ' || cursor.peek() == 'T'
                ? LocalDate.of(sign * year, month, day).toEpochDay()
                : INVALID;
    }

    /** A field of one or two digits, which only the end of the text may leave out; -1 for anything else. */
    private int nextField(char separator, int absent) {
        return cursor.atEnd() ? absent : cursor.take(separator) ? cursor.field(1, 2) : -1;
    }

    private long timestamp(boolean appliesZone) {
        long days = date(6);
        int hour = nextField(cursor.peek() == 'T' ? 'T' : ' ', 0);
        int minute = nextField(':', 0);
        int second = nextField(':', 0);
        if (days == INVALID || (hour | minute | second) < 0 || hour > 23 || minute > 59 || second > 59) {
            return INVALID;
        }
        long micros = 0;
        if (cursor.take('.')) {
            cursor.number = 0;
            int digits = cursor.digits(6);
            micros = cursor.number * Decimals.powerOfTen(6 - digits);
            cursor.digits(Integer.MAX_VALUE);
        }
        long seconds = days * 86_400 + hour * 3600L + minute * 60L + second;
        try {
            if (!cursor.atEnd()) {
                ZoneId named = zone(cursor.rest().trim());
                if (appliesZone) {
                    seconds = LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC)
                            .atZone(named)
                            .toEpochSecond();
                }
            }
            return Dates.micros(seconds, micros);
        } catch (DateTimeException | ArithmeticException outOfRange) {
            return INVALID;
        }
    }

    private ZoneId zone(String name) {
        if (!name.equals(zoneName)) {
            String padded = name.replaceFirst("([+-])(\\d):", "$10$2:").replaceFirst("([+-]\\d\\d):(\\d)$", "$1:0$2");
            zone = ZoneId.of(padded, ZoneId.SHORT_IDS);
            zoneName = name;
        }
        return zone;
    }
}
