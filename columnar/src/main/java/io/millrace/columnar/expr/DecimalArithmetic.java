package io.millrace.columnar.expr;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.type.DataType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/**
 * Exact arithmetic on decimals, rounded half away from zero to the result's scale. A batch of small values takes a
 * plain loop over longs. Otherwise rows go through 128 bits, and the few that need more through {@code BigDecimal}.
 */
final class DecimalArithmetic implements Kernel {
    private final Int128 right = new Int128();

    @Override
    public Column apply(Operands in) {
        long[] quick = in.column(0) instanceof LongColumn && in.column(1) instanceof LongColumn ? inLongs(in) : null;
        if (quick != null) {
            return in.result(quick);
        }
        char operator = in.function().charAt(0);
        if (operator == 'd') {
            Int128 value = new Int128();
            return in.mapLongs(row -> {
                value.load(in.column(0), row);
                return compute(in, operator, row, value) && value.isLong() ? value.low : in.overflow(row);
            });
        }
        return Decimals.map(in, (row, value) -> compute(in, operator, row, value));
    }

    /** A result that fits a long fits its type too: types of under 19 digits were sized to hold any result. */
    private static long @Nullable [] inLongs(Operands in) {
        int leftScale = in.type(0).scale();
        int rightScale = in.type(1).scale();
        int scale = in.resultType().scale();
        if (in.function().equals("*")) {
            return scale == leftScale + rightScale ? Arithmetic.products(in, 64) : null;
        }
        if (!"+-".contains(in.function())
                || scale != Math.max(leftScale, rightScale)
                || Math.abs(leftScale - rightScale) > DataType.MAX_LONG_PRECISION) {
            return null;
        }
        long sign = in.function().equals("+") ? 1 : -1;
        return Arithmetic.sums(
                in, Decimals.powerOfTen(scale - leftScale), sign * Decimals.powerOfTen(scale - rightScale), 64);
    }

    private boolean compute(Operands in, char operator, int row, Int128 value) {
        right.load(in.column(1), row);
        if (right.signum() == 0 && "+-*".indexOf(operator) < 0) {
            throw in.divisionByZero(row);
        }
        int leftScale = in.type(0).scale();
        int rightScale = in.type(1).scale();
        int scale = in.resultType().scale();
        if (in128Bits(operator, value, leftScale, rightScale, scale)) {
            return true;
        }
        value.load(in.column(0), row);
        right.load(in.column(1), row);
        BigDecimal exact = unbounded(operator, value.toBigDecimal(leftScale), right.toBigDecimal(rightScale), scale);
        return value.set(exact.setScale(scale, RoundingMode.HALF_UP));
    }

    private boolean in128Bits(char operator, Int128 value, int leftScale, int rightScale, int scale) {
        if (operator == '*') {
            int dropped = leftScale + rightScale - scale;
            boolean isOneStep = dropped > 0 && dropped <= DataType.MAX_LONG_PRECISION;
            if (!hasLongFactor(value)) {
                return false;
            }
            return isOneStep
                    ? value.multiplyAndDivide(right.low, Decimals.powerOfTen(dropped))
                    : (value.multiply(right.low) && value.shift(-dropped));
        }
        int common = Math.max(leftScale, rightScale);
        int leftShift = operator == '/' ? scale + rightScale - leftScale : common - leftScale;
        int rightShift = operator == '/' ? 0 : common - rightScale;
        // A quotient's last digits are added along with the division, where they have more room.
        int lastShift = operator == '/' ? Math.min(leftShift, DataType.MAX_LONG_PRECISION) : 0;
        if (leftShift < 0 || !value.shift(leftShift - lastShift) || !right.shift(rightShift)) {
            return false;
        }
        if (operator == '+' || operator == '-') {
            return (operator == '+' || right.negate())
                    && value.add(right.high, right.low)
                    && value.shift(scale - common);
        }
        if (!right.isLong() || right.low == Long.MIN_VALUE) {
            return false;
        }
        long divisor = Math.abs(right.low);
        if (operator == '/') {
            return value.multiplyAndDivide(Long.signum(right.low) * Decimals.powerOfTen(lastShift), divisor);
        }
        long remainder = value.divide(divisor);
        if (operator != 'd') {
            value.set(operator == 'p' && remainder < 0 && right.low > 0 ? remainder + divisor : remainder);
            return value.shift(scale - common);
        }
        return right.low > 0 || value.negate();
    }

    /** Whether either factor fits a long, which is then the one on the right. */
    private boolean hasLongFactor(Int128 value) {
        if (!right.isLong() && value.isLong()) {
            long factor = value.low;
            value.high = right.high;
            value.low = right.low;
            right.set(factor);
        }
        return right.isLong();
    }

    private static BigDecimal unbounded(char operator, BigDecimal a, BigDecimal b, int scale) {
        return switch (operator) {
            case '+' -> a.add(b);
            case '-' -> a.subtract(b);
            case '*' -> a.multiply(b);
            case '/' -> a.divide(b, scale, RoundingMode.HALF_UP);
            case 'd' -> a.divide(b, 0, RoundingMode.DOWN);
            default -> {
                BigDecimal remainder = a.remainder(b);
                yield operator == 'p' && remainder.signum() < 0 && b.signum() > 0 ? remainder.add(b) : remainder;
            }
        };
    }
}
