package io.millrace.columnar.expr;

import static java.lang.Double.doubleToRawLongBits;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.type.DataType;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** {@code round}, {@code bround}, {@code floor} and {@code ceil}. */
final class Rounding implements Kernel {
    /** No double has a digit this far from the point, so a greater number of digits changes nothing. */
    private static final int MAX_DIGITS = 400;

    static Expr resolve(Invocation call) {
        DataType type = call.type(0);
        boolean whole = call.function().equals("floor") || call.function().equals("ceil");
        if (whole && !type.isDecimal()) {
            return type.isIntegral()
                    ? Expressions.cast(call.get(0), DataType.BIGINT)
                    : call.resolved(call.arguments(), DataType.BIGINT);
        }
        if (whole && type.scale() == 0) {
            return call.get(0);
        }
        int digits = 0;
        if (call.size() > 1) {
            if (!(call.get(1) instanceof Expr.Literal literal)) {
                throw call.mismatch("Give the number of digits as a constant.");
            }
            digits = literal.value() instanceof Number number ? clamp(number.longValue()) : 0;
        }
        if (!type.isDecimal()) {
            return call.resolved(call.arguments(), type);
        }
        int scale = Math.max(0, Math.min(type.scale(), digits));
        int precision = Math.max(TypeRules.wholeDigits(type), -digits) + 1 + scale;
        return call.resolved(call.arguments(), DataType.decimal(Math.min(precision, DataType.MAX_PRECISION), scale));
    }

    @Override
    public Column apply(Operands in) {
        RoundingMode mode = switch (in.function()) {
            case "round" -> RoundingMode.HALF_UP;
            case "bround" -> RoundingMode.HALF_EVEN;
            case "floor" -> RoundingMode.FLOOR;
            default -> RoundingMode.CEILING;
        };
        int digits = in.size() == 0 ? 0 : clamp(in.longOr(1, 0, 0));
        DataType type = in.type(0);
        if (type.isFloating()) {
            boolean single = type.kind() == DataType.Kind.FLOAT;
            return in.mapLongs(
                    switch (mode) {
                        case FLOOR -> row -> toLong(in, row, Math.floor(in.doubleAt(0, row)));
                        case CEILING -> row -> toLong(in, row, Math.ceil(in.doubleAt(0, row)));
                        default -> row -> doubleToRawLongBits(round(in.doubleAt(0, row), digits, mode, single));
                    });
        }
        int dropped = Math.max(0, type.scale() - digits);
        int restored = Math.max(0, -digits);
        if (type.isDecimal()) {
            return Decimals.map(in, (row, value) -> drop(value, dropped, mode) && value.shift(restored));
        }
        Int128 value = new Int128();
        return in.mapLongs(row -> {
            value.load(in.column(0), row);
            return drop(value, dropped, mode) && value.shift(restored) && value.isLong()
                    ? Arithmetic.inRange(in, row, value.low)
                    : in.overflow(row);
        });
    }

    /** NaN gives 0. */
    private static long toLong(Operands in, int row, double whole) {
        return whole >= 0x1p63 || whole < -0x1p63 ? in.overflow(row) : (long) whole;
    }

    private static int clamp(long digits) {
        return (int) Math.max(-MAX_DIGITS, Math.min(digits, MAX_DIGITS));
    }

    private static boolean drop(Int128 value, int digits, RoundingMode mode) {
        if (mode == RoundingMode.HALF_UP || digits == 0) {
            return value.shift(-digits);
        }
        int sign = value.signum();
        boolean inexact = value.truncate(digits - 1);
        long next = Math.abs(value.divide(10));
        boolean away = mode == RoundingMode.HALF_EVEN
                ? next > 5 || (next == 5 && (inexact || (value.low & 1) != 0))
                : (inexact || next != 0) && (sign > 0) == (mode == RoundingMode.CEILING);
        return !away || value.add(sign >> 31, sign);
    }

    /** Rounds the number's decimal spelling; its binary value gives the same answer except next to a tie. */
    private static double round(double number, int digits, RoundingMode mode, boolean single) {
        if (!Double.isFinite(number)) {
            return number;
        }
        if (!single && digits >= 0 && digits <= DataType.MAX_LONG_PRECISION) {
            double unit = (double) Decimals.powerOfTen(digits);
            if (Casts.roundsPlainly(number * unit)) {
                return Math.rint(number * unit) / unit + 0.0;
            }
        }
        BigDecimal rounded = BigDecimal.valueOf(number).setScale(digits, mode);
        return single ? rounded.floatValue() : rounded.doubleValue();
    }
}
