package io.millrace.columnar.expr;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.WideColumn;
import io.millrace.columnar.type.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;

/**
 * A mutable signed 128-bit register for decimal arithmetic. An operation that returns false could not be done in 128
 * bits, and leaves the value undefined.
 */
final class Int128 {
    private static final long LOW_HALF = 0xFFFFFFFFL;
    private static final int STEP = DataType.MAX_LONG_PRECISION;

    long high;
    long low;

    void set(long value) {
        high = value >> 63;
        low = value;
    }

    void load(Column decimals, int row) {
        if (decimals instanceof WideColumn wide) {
            high = wide.high()[row];
            low = wide.low()[row];
        } else {
            set(((LongColumn) decimals).values()[row]);
        }
    }

    /** Takes the digits of a number; false if it has more than any decimal type. */
    boolean set(BigDecimal value) {
        BigInteger unscaled = value.unscaledValue();
        high = unscaled.shiftRight(64).longValue();
        low = unscaled.longValue();
        return unscaled.bitLength() < 128;
    }

    BigDecimal toBigDecimal(int scale) {
        return isLong()
                ? BigDecimal.valueOf(low, scale)
                : new BigDecimal(
                        new BigInteger(ByteBuffer.allocate(16)
                                .putLong(high)
                                .putLong(low)
                                .array()),
                        scale);
    }

    boolean isLong() {
        return high == low >> 63;
    }

    int signum() {
        return high < 0 ? -1 : (high | low) == 0 ? 0 : 1;
    }

    /** Always succeeds, since decimals stay clear of the least 128-bit number. */
    boolean negate() {
        high = low == 0 ? -high : ~high;
        low = -low;
        return true;
    }

    boolean add(long otherHigh, long otherLow) {
        long sumLow = low + otherLow;
        long sumHigh = high + otherHigh + (Long.compareUnsigned(sumLow, low) < 0 ? 1 : 0);
        boolean fits = ((high ^ sumHigh) & (otherHigh ^ sumHigh)) >= 0;
        high = sumHigh;
        low = sumLow;
        return fits;
    }

    boolean multiply(long factor) {
        if (isLong()) {
            high = Math.multiplyHigh(low, factor);
            low *= factor;
            return true;
        }
        // Reading the low word as signed takes 2^64 from it, which the high word makes up.
        long upper = high + (low >>> 63);
        long upperProduct = upper * factor;
        boolean fits = high != Long.MAX_VALUE && Math.multiplyHigh(upper, factor) == upperProduct >> 63;
        high = Math.multiplyHigh(low, factor);
        low *= factor;
        return add(upperProduct, 0) && fits;
    }

    /** Multiplies by a power of ten; a negative one rounds half away from zero. */
    boolean shift(int digits) {
        for (int left = digits; left > 0; left -= STEP) {
            if (!multiply(Decimals.powerOfTen(Math.min(left, STEP)))) {
                return false;
            }
        }
        if (digits < 0) {
            // Only the leading digit of those dropped decides the rounding.
            int last = Math.min(-digits, STEP);
            truncate(-digits - last);
            divideRounding(Decimals.powerOfTen(last));
        }
        return true;
    }

    /** Drops trailing digits, and tells whether any was not zero. */
    boolean truncate(int digits) {
        boolean inexact = false;
        for (int left = digits; left > 0; left -= STEP) {
            inexact |= divide(Decimals.powerOfTen(Math.min(left, STEP))) != 0;
        }
        return inexact;
    }

    /** Divides by a positive number, rounding half away from zero. */
    void divideRounding(long divisor) {
        long remainder = divide(divisor);
        long size = Math.abs(remainder);
        if (size >= divisor - size) {
            add(remainder >> 63, Long.signum(remainder));
        }
    }

    /** Divides by a positive number, towards zero, and returns the remainder, which has the dividend's sign. */
    long divide(long divisor) {
        if (isLong()) {
            long remainder = low % divisor;
            set(low / divisor);
            return remainder;
        }
        boolean negative = high < 0;
        if (negative) {
            negate();
        }
        long carried = Long.remainderUnsigned(high, divisor);
        high = Long.divideUnsigned(high, divisor);
        // Long division in base 2^32, with the divisor's top bit set so that each guessed digit is nearly right.
        int shift = Long.numberOfLeadingZeros(divisor);
        long normal = divisor << shift;
        long top = (carried << shift) | (low >>> (64 - shift));
        long rest = low << shift;
        long first = quotientDigit(top, rest >>> 32, normal);
        long middle = ((top << 32) | (rest >>> 32)) - first * normal;
        long quotient = (first << 32) | quotientDigit(middle, rest & LOW_HALF, normal);
        long remainder = low - quotient * divisor;
        low = quotient;
        if (negative) {
            negate();
        }
        return negative ? -remainder : remainder;
    }

    private static long quotientDigit(long top, long next, long divisor) {
        long leading = divisor >>> 32;
        long digit = ((top >>> 1) / leading) << 1;
        long remainder = top - digit * leading;
        if (remainder >= leading) {
            digit++;
            remainder -= leading;
        }
        while (remainder <= LOW_HALF
                && (digit > LOW_HALF
                        || Long.compareUnsigned(digit * (divisor & LOW_HALF), (remainder << 32) | next) > 0)) {
            digit--;
            remainder += leading;
        }
        return digit;
    }
}
