package io.millrace.formats.csv;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.WideColumn;
import io.millrace.columnar.type.DataType;
import io.millrace.formats.text.InferredNumbers;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Numbers of every type. Short plain ones are read in place, and all other spellings through {@link NumberText}. */
final class NumberParser extends ColumnParser {
    /** Stands for a value that the short way cannot read. As a double it is -0.0, which takes the long way. */
    private static final long UNUSUAL = Long.MIN_VALUE;

    private static final int DOUBLE_BITS = 53;

    private static final long[] POWERS_OF_TEN = LongStream.iterate(1, power -> power * 10)
            .limit(DataType.MAX_LONG_PRECISION + 1)
            .toArray();

    private final ColumnFormat format;
    private final DataType type;
    private final boolean inferred;
    private final boolean floating;
    private final byte mark;
    private final int scale;

    /** Plain numbers with up to this many digits before the mark certainly fit. */
    private final int safeWholeDigits;

    private final byte @Nullable [] nullMark;
    private final Cell cell = new Cell();
    private final NumberText number = new NumberText();

    NumberParser(ColumnFormat format, Spellings spellings) {
        this.format = format;
        this.type = format.field().type();
        this.inferred = format.basis() != ColumnFormat.Basis.GIVEN;
        this.floating = type.isFloating();
        this.mark = (byte) format.decimalMark();
        this.scale = type.scale();
        this.nullMark = spellings.nullBytes();
        // A null mark such as -999 would pass for a number.
        boolean markIsNumber =
                nullMark != null && number.parse(cell.set(nullMark, 0, nullMark.length), format.decimalMark());
        this.safeWholeDigits = markIsNumber ? 0 : safeWholeDigits(type);
    }

    private static int safeWholeDigits(DataType type) {
        return switch (type.kind()) {
            case TINYINT -> 2;
            case SMALLINT -> 4;
            case INT -> 9;
            case BIGINT -> DataType.MAX_LONG_PRECISION;
            case DOUBLE -> InferredNumbers.EXACT_DOUBLE_DIGITS;
            case DECIMAL -> Math.min(type.precision(), DataType.MAX_LONG_PRECISION) - type.scale();
            default -> 0;
        };
    }

    @Override
    Column parse(Records records, int rows, int field, Misfits misfits) {
        byte[] bytes = records.window.bytes();
        int[] starts = records.tokens.starts;
        int[] ends = records.tokens.ends;
        int width = records.width;
        long[] values = new long[rows];
        boolean anyUnusual = false;
        for (int row = 0; row < rows; row++) {
            long value = plain(bytes, starts[row * width + field], ends[row * width + field]);
            values[row] = value;
            anyUnusual |= value == UNUSUAL;
        }
        return anyUnusual ? mend(records, field, values, misfits) : new LongColumn(rows, values, null);
    }

    private long plain(byte[] bytes, int from, int to) {
        boolean negative = bytes[from] == '-';
        int first = negative ? from + 1 : from;
        int at = first;
        long digits = 0;
        for (; at < to && (char) (bytes[at] - '0') <= 9; at++) {
            digits = digits * 10 + (bytes[at] - '0');
        }
        int whole = at - first;
        if (whole == 0 || whole > safeWholeDigits || (bytes[first] == '0' && whole > 1)) {
            return UNUSUAL;
        }
        int fraction = 0;
        if (at < to) {
            fraction = to - at - 1;
            if (bytes[at] != mark || fraction > (floating ? DataType.MAX_LONG_PRECISION - whole : scale)) {
                return UNUSUAL;
            }
            for (at++; at < to; at++) {
                if ((char) (bytes[at] - '0') > 9) {
                    return UNUSUAL;
                }
                digits = digits * 10 + (bytes[at] - '0');
            }
        }
        if (floating) {
            double value = quotient(digits, fraction);
            return digits < POWERS_OF_TEN[InferredNumbers.DOUBLE_DIGITS]
                    ? Double.doubleToRawLongBits(negative ? -value : value)
                    : UNUSUAL;
        }
        return (negative ? -digits : digits) * POWERS_OF_TEN[scale - fraction];
    }

    /** The double nearest to {@code digits / 10^fraction}. */
    private static double quotient(long digits, int fraction) {
        if (digits < 1L << DOUBLE_BITS) {
            // Both operands are exact, so the division rounds once.
            return (double) digits / POWERS_OF_TEN[fraction];
        }
        // Long division by 5^fraction, to two more bits than a double keeps. The last bit also marks any remainder.
        long divisor = POWERS_OF_TEN[fraction] >> fraction;
        long quotient = digits / divisor;
        long remainder = digits % divisor;
        int exponent = -fraction;
        while (quotient < 1L << (DOUBLE_BITS + 1)) {
            int shift = Long.numberOfLeadingZeros(quotient | divisor) - 1;
            quotient = (quotient << shift) + (remainder << shift) / divisor;
            remainder = (remainder << shift) % divisor;
            exponent -= shift;
        }
        return Math.scalb((double) (quotient | Long.signum(remainder)), exponent);
    }

    private Column mend(Records records, int field, long[] values, Misfits misfits) {
        int rows = values.length;
        long[] high = new long[type.isWide() ? rows : 0];
        boolean[] nulls = null;
        for (int row = 0; row < high.length; row++) {
            high[row] = values[row] >> 63;
        }
        for (int row = 0; row < rows; row++) {
            if (values[row] != UNUSUAL) {
                continue;
            }
            cell.set(records, row * records.width + field);
            if (cell.isNull(format, nullMark)) {
                nulls = withNull(nulls, rows, row);
                values[row] = 0;
            } else if (!isAdmitted() || !(floating ? storeFloating(values, row) : storeExact(high, values, row))) {
                misfits.found(row);
            }
        }
        return type.isWide()
                ? new WideColumn(rows, high, values, nulls).narrowed()
                : new LongColumn(rows, values, nulls);
    }

    /** An inferred type admits only what would have led to the same inference. */
    private boolean isAdmitted() {
        if (!number.parse(cell, format.decimalMark()) || (number.grouped && !format.grouped())) {
            return false;
        }
        if (!inferred) {
            // Where 1.000 may mean a thousand, it must not pass for 1.
            return !type.isIntegral() || number.scale != 3;
        }
        return !number.code
                && (floating
                        ? !number.isLongInteger() && number.significant <= format.mostDigits()
                        : !number.floating && number.scale <= scale);
    }

    private boolean storeFloating(long[] values, int row) {
        double value = type.equals(DataType.FLOAT) ? number.toFloat() : number.toDouble();
        values[row] = Double.doubleToLongBits(value);
        return !Double.isInfinite(value) || Double.isInfinite(number.toDouble());
    }

    private boolean storeExact(long[] high, long[] low, int row) {
        BigInteger unscaled = number.unscaled(scale);
        if (unscaled == null) {
            return false;
        }
        low[row] = unscaled.longValue();
        if (type.isWide()) {
            high[row] = unscaled.shiftRight(Long.SIZE).longValue();
        }
        return switch (type.kind()) {
            case TINYINT -> unscaled.bitLength() < Byte.SIZE;
            case SMALLINT -> unscaled.bitLength() < Short.SIZE;
            case INT -> unscaled.bitLength() < Integer.SIZE;
            case BIGINT -> unscaled.bitLength() < Long.SIZE;
            default -> new BigDecimal(unscaled).precision() <= type.precision();
        };
    }
}
