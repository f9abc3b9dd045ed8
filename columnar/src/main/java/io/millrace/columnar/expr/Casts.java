package io.millrace.columnar.expr;

import static java.lang.Double.doubleToRawLongBits;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.WideColumn;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.DataType.Kind;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** CAST and TRY_CAST between the types that {@link TypeRules#canCast} allows. */
final class Casts implements Kernel {
    static final long MICROS_PER_SECOND = 1_000_000;
    static final long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;

    private static final int MICROS_DIGITS = 6;
    private static final long MAX_EXACT_DOUBLE = 1L << 53;

    @Override
    public Column apply(Operands in) {
        DataType from = in.type(0);
        DataType to = in.resultType();
        if (to.isBytes()) {
            return from.isBytes() ? in.column(0) : Spelling.toText(in);
        }
        if (from.isBytes()) {
            return to.isTemporal() ? new DateTimeParser().parse(in) : new ValueParser().parse(in);
        }
        return switch (to.kind()) {
            case BOOLEAN -> toBoolean(in);
            case FLOAT, DOUBLE -> toFloating(in);
            case DECIMAL -> toDecimal(in);
            case DATE -> in.mapLongs(row -> Math.floorDiv(in.longs(0)[row], MICROS_PER_DAY));
            case TIMESTAMP, TIMESTAMP_NTZ -> toTimestamp(in);
            default -> toIntegral(in);
        };
    }

    private static Column toBoolean(Operands in) {
        if (in.type(0).isFloating()) {
            return in.mapLongs(row -> in.doubleAt(0, row) != 0 ? 1 : 0);
        }
        WideColumn values = WideColumn.widen(in.column(0));
        return in.mapLongs(row -> (values.high()[row] | values.low()[row]) != 0 ? 1 : 0);
    }

    private static Column toIntegral(Operands in) {
        DataType from = in.type(0);
        if (from.kind() == Kind.BOOLEAN || TypeRules.isLossless(from, in.resultType())) {
            return in.column(0);
        }
        if (from.isDecimal()) {
            return wholeParts(in, 0);
        }
        long[] values = in.longs(0);
        if (from.isFloating()) {
            return in.mapLongs(row -> Arithmetic.inRange(in, row, truncate(in, row, in.doubleAt(0, row))));
        }
        long unit = from.kind() == Kind.TIMESTAMP ? MICROS_PER_SECOND : 1;
        return in.mapLongs(row -> Arithmetic.inRange(in, row, Math.floorDiv(values[row], unit)));
    }

    private static long truncate(Operands in, int row, double value) {
        return Math.abs(value) <= 0x1p63 ? (long) value : in.overflow(row);
    }

    /** Decimals cut off after so many digits of their fraction. */
    private static Column wholeParts(Operands in, int digits) {
        int excess = in.type(0).scale() - digits;
        Int128 value = new Int128();
        return in.mapLongs(row -> {
            value.load(in.column(0), row);
            value.truncate(excess);
            return value.shift(Math.max(0, -excess)) && value.isLong()
                    ? Arithmetic.inRange(in, row, value.low)
                    : in.overflow(row);
        });
    }

    private static Column toFloating(Operands in) {
        DataType from = in.type(0);
        boolean single = in.resultType().kind() == Kind.FLOAT;
        if (from.isFloating()) {
            return single ? in.mapLongs(row -> doubleToRawLongBits((float) in.doubleAt(0, row))) : in.column(0);
        }
        if (from.isDecimal()) {
            return decimalsToFloating(in, single);
        }
        long[] values = in.longs(0);
        if (from.kind() == Kind.TIMESTAMP) {
            return in.mapLongs(row -> doubleToRawLongBits(single ? (float) (values[row] / 1e6) : values[row] / 1e6));
        }
        long[] out = new long[in.size()];
        for (int row = 0; row < out.length; row++) {
            out[row] = doubleToRawLongBits(single ? (double) (float) values[row] : (double) values[row]);
        }
        return in.result(out);
    }

    private static Column decimalsToFloating(Operands in, boolean single) {
        int scale = in.type(0).scale();
        boolean exactUnit = !single && scale <= DataType.MAX_LONG_PRECISION;
        double unit = exactUnit ? (double) Decimals.powerOfTen(scale) : 0;
        Int128 value = new Int128();
        return in.mapLongs(row -> {
            value.load(in.column(0), row);
            // One division of two exact doubles is correctly rounded.
            if (exactUnit && value.isLong() && value.low > -MAX_EXACT_DOUBLE && value.low < MAX_EXACT_DOUBLE) {
                return doubleToRawLongBits(value.low / unit);
            }
            BigDecimal exact = value.toBigDecimal(scale);
            return doubleToRawLongBits(single ? exact.floatValue() : exact.doubleValue());
        });
    }

    private static Column toDecimal(Operands in) {
        DataType from = in.type(0);
        DataType to = in.resultType();
        if (from.isFloating()) {
            return Decimals.map(in, (row, value) -> fromDouble(in, row, in.doubleAt(0, row), value));
        }
        if (from.kind() == Kind.TIMESTAMP) {
            return Decimals.map(in, (row, value) -> fromDouble(in, row, value.low / 1e6, value));
        }
        int shift = to.scale() - from.scale();
        if (TypeRules.isLossless(from, to)) {
            if (shift == 0) {
                return in.column(0);
            }
            if (shift <= DataType.MAX_LONG_PRECISION && in.column(0) instanceof LongColumn narrow) {
                long factor = Decimals.powerOfTen(shift);
                long[] values = narrow.values();
                if (Arithmetic.magnitudeBits(values, in.size()) + Arithmetic.factorBits(factor) < 63) {
                    long[] out = new long[in.size()];
                    for (int row = 0; row < out.length; row++) {
                        out[row] = values[row] * factor;
                    }
                    return in.result(out);
                }
            }
        }
        return Decimals.map(in, (row, value) -> value.shift(shift));
    }

    /** Rounds the double's decimal spelling, not its binary value; the two differ only next to a tie. */
    private static boolean fromDouble(Operands in, int row, double number, Int128 value) {
        if (!Double.isFinite(number)) {
            in.setNull(row);
            return false;
        }
        int scale = in.resultType().scale();
        if (scale <= DataType.MAX_LONG_PRECISION) {
            double scaled = number * Decimals.powerOfTen(scale);
            if (roundsPlainly(scaled)) {
                value.set((long) Math.rint(scaled));
                return true;
            }
        }
        return value.set(BigDecimal.valueOf(number).setScale(scale, RoundingMode.HALF_UP));
    }

    /** Whether a product is so far from a tie that its own rounding error cannot change the nearest integer. */
    static boolean roundsPlainly(double product) {
        return Math.abs(product) < 1e13 && Math.abs(product - Math.rint(product)) < 0.49;
    }

    private static Column toTimestamp(Operands in) {
        DataType from = in.type(0);
        if (from.isTimestamp()) {
            return in.column(0);
        }
        if (from.isDecimal()) {
            return wholeParts(in, MICROS_DIGITS);
        }
        if (from.isFloating()) {
            return in.mapLongs(row -> Double.isFinite(in.doubleAt(0, row))
                    ? truncate(in, row, in.doubleAt(0, row) * MICROS_PER_SECOND)
                    : in.malformed(row));
        }
        long[] values = in.longs(0);
        long unit = from.kind() == Kind.DATE ? MICROS_PER_DAY : MICROS_PER_SECOND;
        return in.mapLongs(row -> Math.multiplyExact(values[row], unit));
    }
}
