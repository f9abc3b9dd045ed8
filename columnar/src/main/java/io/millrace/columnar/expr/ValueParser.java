package io.millrace.columnar.expr;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.type.DataType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;

/** Casts strings to numbers and booleans. Plain short numbers are read in place, and others by the JDK. */
final class ValueParser {
    private final Cursor cursor = new Cursor();

    Column parse(Operands in) {
        Text text = in.text(0);
        return switch (in.resultType().kind()) {
            case BOOLEAN -> in.mapLongs(row -> bool(in, text, row));
            case FLOAT, DOUBLE -> in.mapLongs(row -> floating(in, text, row));
            case DECIMAL -> Decimals.map(in, (row, value) -> decimal(in, text, row, value));
            default -> in.mapLongs(row -> integer(in, text, row));
        };
    }

    private long bool(Operands in, Text text, int row) {
        cursor.open(text, row);
        return switch (cursor.rest().toLowerCase(Locale.ROOT)) {
            case "t", "true", "y", "yes", "1" -> 1;
            case "f", "false", "n", "no", "0" -> 0;
            default -> in.malformed(row);
        };
    }

    private long integer(Operands in, Text text, int row) {
        cursor.open(text, row);
        int sign = cursor.sign();
        boolean any = false;
        while (cursor.take('0')) {
            any = true;
        }
        // Nineteen digits fit an unsigned long, so too large a number shows as one of the wrong sign.
        any |= cursor.digits(19) > 0;
        long value = sign * cursor.number;
        boolean fits = (value == 0 || Long.signum(value) == sign) && TypeRules.holds(in.resultType(), value);
        return any && cursor.atEnd() && fits ? value : in.malformed(row);
    }

    /** Reads digits with an optional point into the cursor's number. Returns the scale, or -1 for any other text. */
    private int plainNumber(Text text, int row, int mostDigits) {
        cursor.open(text, row);
        int sign = cursor.sign();
        int whole = cursor.digits(mostDigits);
        int scale = cursor.take('.') ? cursor.digits(mostDigits - whole) : 0;
        cursor.number *= sign;
        return whole + scale > 0 && cursor.atEnd() ? scale : -1;
    }

    private long floating(Operands in, Text text, int row) {
        boolean single = in.resultType().kind() == DataType.Kind.FLOAT;
        int scale = plainNumber(text, row, single ? 7 : 15);
        if (scale >= 0 && cursor.number != 0) {
            double value = (double) cursor.number / Decimals.powerOfTen(scale);
            return Double.doubleToRawLongBits(single ? (float) value : value);
        }
        String word = text.string(row).trim();
        try {
            return Double.doubleToRawLongBits(
                    switch (word.toLowerCase(Locale.ROOT)) {
                        case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
                        case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
                        case "nan" -> Double.NaN;
                        default -> single ? Float.parseFloat(word) : Double.parseDouble(word);
                    });
        } catch (NumberFormatException notANumber) {
            return in.malformed(row);
        }
    }

    private boolean decimal(Operands in, Text text, int row, Int128 value) {
        int wanted = in.resultType().scale();
        int scale = plainNumber(text, row, DataType.MAX_LONG_PRECISION);
        if (scale >= 0) {
            value.set(cursor.number);
            return value.shift(wanted - scale);
        }
        BigDecimal number;
        try {
            number = new BigDecimal(text.string(row).trim());
        } catch (NumberFormatException notANumber) {
            in.malformed(row);
            return false;
        }
        // Rescaling a number such as 1e-999999999 would take hours.
        long wholeDigits = (long) number.precision() - number.scale();
        if (number.signum() == 0 || wholeDigits < -DataType.MAX_PRECISION) {
            return value.set(BigDecimal.ZERO);
        }
        return wholeDigits <= DataType.MAX_PRECISION && value.set(number.setScale(wanted, RoundingMode.HALF_UP));
    }
}
