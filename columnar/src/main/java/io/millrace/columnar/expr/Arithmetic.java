package io.millrace.columnar.expr;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.type.DataType;
import org.jspecify.annotations.Nullable;

/** Arithmetic on integers, where overflow is an error, and on floating-point numbers. */
final class Arithmetic implements Kernel {
    @Override
    public Column apply(Operands in) {
        if (!"+-*".contains(in.function())) {
            requireDivisors(in);
        }
        return in.resultType().isFloating() ? floating(in) : integral(in);
    }

    static Column negate(Operands in) {
        if (in.resultType().isDecimal()) {
            return Decimals.map(in, (row, value) -> value.negate());
        }
        long[] values = in.longs(0);
        return in.resultType().isFloating()
                ? in.mapLongs(row -> values[row] ^ Long.MIN_VALUE)
                : in.mapLongs(row -> inRange(in, row, Math.negateExact(values[row])));
    }

    static Column abs(Operands in) {
        if (in.resultType().isDecimal()) {
            return Decimals.map(in, (row, value) -> value.signum() >= 0 || value.negate());
        }
        long[] values = in.longs(0);
        return in.resultType().isFloating()
                ? in.mapLongs(row -> values[row] & Long.MAX_VALUE)
                : in.mapLongs(row -> inRange(in, row, Math.absExact(values[row])));
    }

    static long inRange(Operands in, int row, long result) {
        return TypeRules.holds(in.resultType(), result) ? result : in.overflow(row);
    }

    /** A bound on the values, those under nulls too: none is greater in magnitude than 2 to this power. */
    static int magnitudeBits(long[] values, int size) {
        long bits = 0;
        for (int row = 0; row < size; row++) {
            bits |= values[row] ^ (values[row] >> 63);
        }
        return 64 - Long.numberOfLeadingZeros(bits);
    }

    /** The sums {@code a * aFactor + b * bFactor}, or null unless it is plain that all fit in so many bits. */
    static long @Nullable [] sums(Operands in, long aFactor, long bFactor, int bits) {
        long[] a = in.longs(0);
        long[] b = in.longs(1);
        long[] out = new long[in.size()];
        if (Math.max(
                        magnitudeBits(a, out.length) + factorBits(aFactor),
                        magnitudeBits(b, out.length) + factorBits(bFactor))
                > bits - 3) {
            return null;
        }
        for (int row = 0; row < out.length; row++) {
            out[row] = a[row] * aFactor + b[row] * bFactor;
        }
        return out;
    }

    /** The products, or null unless it is plain that all fit in so many bits. */
    static long @Nullable [] products(Operands in, int bits) {
        long[] a = in.longs(0);
        long[] b = in.longs(1);
        long[] out = new long[in.size()];
        if (magnitudeBits(a, out.length) + magnitudeBits(b, out.length) > bits - 2) {
            return null;
        }
        for (int row = 0; row < out.length; row++) {
            out[row] = a[row] * b[row];
        }
        return out;
    }

    static int factorBits(long factor) {
        return 64 - Long.numberOfLeadingZeros(Math.abs(factor) - 1);
    }

    private static void requireDivisors(Operands in) {
        long[] divisors = in.longs(1);
        long significant = in.resultType().isFloating() ? Long.MAX_VALUE : -1;
        for (int row = 0; row < in.size(); row++) {
            if ((divisors[row] & significant) == 0 && !in.isNull(row)) {
                throw in.divisionByZero(row);
            }
        }
    }

    private static Column integral(Operands in) {
        int bits = TypeRules.bits(in.resultType());
        long[] quick = switch (in.function()) {
            case "+" -> sums(in, 1, 1, bits);
            case "-" -> sums(in, 1, -1, bits);
            case "*" -> products(in, bits);
            default -> null;
        };
        if (quick != null) {
            return in.result(quick);
        }
        long[] a = in.longs(0);
        long[] b = in.longs(1);
        return in.mapLongs(
                switch (in.function()) {
                    case "+" -> row -> inRange(in, row, Math.addExact(a[row], b[row]));
                    case "-" -> row -> inRange(in, row, Math.subtractExact(a[row], b[row]));
                    case "*" -> row -> inRange(in, row, Math.multiplyExact(a[row], b[row]));
                    case "div" -> row -> b[row] == -1 ? Math.negateExact(a[row]) : a[row] / b[row];
                    case "%" -> row -> a[row] % b[row];
                    default -> row -> b[row] > 0 ? Math.floorMod(a[row], b[row]) : a[row] % b[row];
                });
    }

    private static Column floating(Operands in) {
        long[] a = in.longs(0);
        long[] b = in.longs(1);
        long[] out = new long[in.size()];
        boolean single = in.resultType().kind() == DataType.Kind.FLOAT;
        char operator = in.function().charAt(0);
        // The compiler moves these tests of the operator out of the loop.
        for (int row = 0; row < out.length; row++) {
            double x = longBitsToDouble(a[row]);
            double y = longBitsToDouble(b[row]);
            double result;
            if (operator == '*') {
                result = x * y;
            } else if (operator == '+') {
                result = x + y;
            } else if (operator == '-') {
                result = x - y;
            } else if (operator == '/') {
                result = x / y;
            } else {
                result = x % y;
                if (operator != '%' && result < 0) {
                    result = (single ? (float) (result + y) : result + y) % y;
                }
            }
            out[row] = doubleToRawLongBits(single ? (float) result : result);
        }
        return in.result(out);
    }
}
