package io.millrace.formats.json;

import java.time.Month;
import java.time.Year;

/** The forms that a JSON value takes, as bits of a set. */
final class Forms {
    static final int BOOLEAN = 1;
    static final int INTEGER = 1 << 1;
    static final int FRACTION = 1 << 2;

    /** NaN or an infinity, which Python writes bare and Spark as a string. */
    static final int BARE_NOT_FINITE = 1 << 3;

    static final int QUOTED_NOT_FINITE = 1 << 4;
    static final int DATE = 1 << 5;
    static final int LOCAL_TIME = 1 << 6;
    static final int ZONED_TIME = 1 << 7;
    static final int TEXT = 1 << 8;
    static final int ARRAY = 1 << 9;
    static final int OBJECT = 1 << 10;

    /** In a {@link Slot}, an object without keys. */
    static final int EMPTY_OBJECT = 1 << 11;

    static final int NUMBER = INTEGER | FRACTION | BARE_NOT_FINITE;
    static final int STRING = QUOTED_NOT_FINITE | DATE | LOCAL_TIME | ZONED_TIME | TEXT;
    static final int ANY = -1;

    private static final int DATE_LENGTH = "2024-01-31".length();
    private static final int SECONDS_LENGTH = "2024-01-31T23:59:59".length();
    private static final int MICROS_LENGTH = "2024-01-31T23:59:59.999999".length();

    private Forms() {}

    /** Only ISO 8601's plain spellings count as dates and times, and only where no digit would be lost. */
    static int ofString(char[] text, int from, int length) {
        if (length < DATE_LENGTH) {
            return length > 0 && "NI-".indexOf(text[from]) >= 0 && isNotFinite(new String(text, from, length))
                    ? QUOTED_NOT_FINITE
                    : TEXT;
        }
        if (!isDate(text, from)) {
            return TEXT;
        }
        if (length == DATE_LENGTH) {
            return DATE;
        }
        if (length < SECONDS_LENGTH || !isTime(text, from + DATE_LENGTH)) {
            return TEXT;
        }
        int end = from + length;
        int at = from + SECONDS_LENGTH;
        if (at + 1 < end && text[at] == '.' && isDigit(text[at + 1])) {
            do {
                at++;
            } while (at < end && (at < from + MICROS_LENGTH ? isDigit(text[at]) : text[at] == '0'));
        }
        return at == end ? LOCAL_TIME : isZone(text, at, end - at) ? ZONED_TIME : TEXT;
    }

    private static boolean isNotFinite(String word) {
        return word.equals("NaN") || word.equals("Infinity") || word.equals("-Infinity");
    }

    private static boolean isDate(char[] text, int at) {
        if (text[at + 4] != '-' || !isField(text, at, 99) || !isField(text, at + 2, 99) || text[at + 7] != '-') {
            return false;
        }
        int month = field(text, at + 5);
        int day = field(text, at + 8);
        boolean isLeap = Year.isLeap(100L * field(text, at) + field(text, at + 2));
        return month >= 1 && month <= 12 && day >= 1 && day <= Month.of(month).length(isLeap);
    }

    private static boolean isTime(char[] text, int at) {
        return (text[at] == 'T' || text[at] == ' ')
                && isField(text, at + 1, 23)
                && text[at + 3] == ':'
                && isField(text, at + 4, 59)
                && text[at + 6] == ':'
                && isField(text, at + 7, 59);
    }

    /** {@code Z}, {@code +02}, {@code +0200} or {@code +02:00}. */
    private static boolean isZone(char[] text, int at, int length) {
        if (length < 3) {
            return length == 1 && text[at] == 'Z';
        }
        boolean hasMinutes = length == 5 || (length == 6 && text[at + 3] == ':');
        return (text[at] == '+' || text[at] == '-')
                && isField(text, at + 1, 17)
                && (length == 3 || (hasMinutes && isField(text, at + length - 2, 59)));
    }

    private static boolean isField(char[] text, int at, int most) {
        int value = field(text, at);
        return value >= 0 && value <= most;
    }

    /** Two digits, or -1. */
    private static int field(char[] text, int at) {
        return isDigit(text[at]) && isDigit(text[at + 1]) ? 10 * (text[at] - '0') + text[at + 1] - '0' : -1;
    }

    static boolean isDigit(char letter) {
        return letter >= '0' && letter <= '9';
    }
}
