package io.millrace.formats.csv;

import io.millrace.columnar.type.DataType;
import io.millrace.formats.text.InferredNumbers;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a number as people and programs spell it, and tells its form. Reused from field to field. */
final class NumberText {

    private static final int MAX_LENGTH = 400;
    private static final int LEAST_PHONE_DIGITS = 8;

    /** UTF-8, a character for each byte: the typographic minus, and the no-break spaces and apostrophes in thousands. */
    private static final String MINUS = "\342\210\222";

    private static final List<String> GROUP_MARKS = List.of("\302\240", "\342\200\257", "'", "\342\200\231", " ");

    /** Digits before the mark, leaving out leading zeros, and after it. */
    int whole;

    int scale;
    int significant;
    boolean grouped;

    /** Whether it has an exponent, or is infinite or NaN. */
    boolean floating;

    /** Whether reading it as a number would lose something, as with 007 and +15550100. */
    boolean code;

    /** The number as the JDK reads it. */
    private final StringBuilder plain = new StringBuilder();

    private int at;

    boolean parse(Cell cell, char mark) {
        plain.setLength(0);
        whole = 0;
        scale = 0;
        significant = 0;
        grouped = false;
        floating = false;
        code = false;
        at = cell.from;
        int sign = cell.peek(at);
        if (sign == '-' || sign == '(' || cell.hasAt(at, MINUS)) {
            plain.append('-');
            at += sign < 0 ? MINUS.length() : 1;
        } else if (sign == '+') {
            at++;
        }
        if (cell.to - at > MAX_LENGTH) {
            return false;
        }
        if (!cell.isDigit(at) && cell.peek(at) != mark) {
            return sign != '(' && word(cell);
        }
        int first = at;
        int digits = digits(cell);
        code = digits > 1 && cell.peek(first) == '0';
        boolean spaced = cell.peek(at) == ' ';
        if (digits >= 1 && digits <= 3 && significant == digits && at < cell.to && !groups(cell, mark)) {
            return false;
        }
        whole = significant;
        if (cell.peek(at) == mark) {
            plain.append('.');
            at++;
            scale = digits(cell);
        }
        code |= sign == '+' && scale == 0 && whole >= LEAST_PHONE_DIGITS;
        return digits + scale > 0 && (scale > 0 || !spaced) && ending(cell, sign, first > cell.from);
    }

    private int digits(Cell cell) {
        int first = at;
        for (; cell.isDigit(at); at++) {
            plain.append((char) cell.bytes[at]);
            significant += significant > 0 || cell.bytes[at] != '0' ? 1 : 0;
        }
        return at - first;
    }

    private boolean groups(Cell cell, char mark) {
        String separator = mark == '.' ? "," : ".";
        for (int i = 0; i < GROUP_MARKS.size() && !cell.hasAt(at, separator); i++) {
            separator = GROUP_MARKS.get(i);
        }
        while (cell.hasAt(at, separator)) {
            at += separator.length();
            grouped = true;
            if (digits(cell) != 3) {
                return false;
            }
        }
        return true;
    }

    /** Accountants' negatives need a fraction, since (1) and 2- are more often text. */
    private boolean ending(Cell cell, int sign, boolean signed) {
        if (at == cell.to || sign == '(') {
            return sign != '(' || (scale > 0 && at == cell.to - 1 && cell.peek(at) == ')');
        }
        if (cell.peek(at) == '-') {
            plain.insert(0, '-');
            return !signed && scale > 0 && at == cell.to - 1;
        }
        if (!cell.hasAt(at, "e")) {
            return false;
        }
        floating = true;
        plain.append('E');
        at++;
        if (cell.peek(at) == '-' || cell.peek(at) == '+') {
            plain.append((char) cell.bytes[at++]);
        }
        int mantissaDigits = significant;
        int digits = digits(cell);
        significant = mantissaDigits;
        return digits >= 1 && digits <= 3 && at == cell.to && (digits < 3 || Double.isFinite(toDouble()));
    }

    private boolean word(Cell cell) {
        int length = cell.to - at;
        floating = true;
        if (length == 3 && cell.hasAt(at, "nan")) {
            plain.append("NaN");
            return true;
        }
        plain.append("Infinity");
        return (length == 3 && cell.hasAt(at, "inf")) || (length == 8 && cell.hasAt(at, "infinity"));
    }

    /** Whether this is a whole number that a double would round, as an id is. */
    boolean isLongInteger() {
        return !floating && scale == 0 && whole > InferredNumbers.EXACT_DOUBLE_DIGITS;
    }

    boolean fitsLong() {
        return !floating
                && scale == 0
                && (whole <= DataType.MAX_LONG_PRECISION
                        || new BigDecimal(plain.toString()).unscaledValue().bitLength() < Long.SIZE);
    }

    double toDouble() {
        return Double.parseDouble(plain.toString());
    }

    float toFloat() {
        return Float.parseFloat(plain.toString());
    }

    /** The digits at this scale, or null if it cannot hold the number exactly. */
    @Nullable
    BigInteger unscaled(int wantedScale) {
        if (floating && !Double.isFinite(toDouble())) {
            return null;
        }
        BigDecimal number = new BigDecimal(plain.toString());
        return number.scale() > wantedScale && number.stripTrailingZeros().scale() > wantedScale
                ? null
                : number.setScale(wantedScale, RoundingMode.UNNECESSARY).unscaledValue();
    }
}
