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
        negateIf(-1);
        return true;
    }

    boolean add(long otherHigh, long otherLow) {
        long sumLow = low + otherLow;
        long sumHigh = high + otherHigh + (((low & otherLow) | ((low | otherLow) & ~sumLow)) >>> 63);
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
        long step = Long.signum(remainder) & ((divisor - size - size - 1) >> 63);
        add(step >> 63, step);
    }

    /** Divides by a positive number, towards zero, and returns the remainder, which has the dividend's sign. */
    long divide(long divisor) {
        if (isLong()) {
            long remainder = low % divisor;
            set(low / divisor);
            return remainder;
        }
        long sign = high >> 63;
        negateIf(sign);
        long remainder = divideUnsigned(0, divisor);
        negateIf(sign);
        return negatedIf(sign, remainder);
    }

    /**
     * Multiplies, and divides by a positive number, rounding half away from zero. The product may take 192 bits, as it
     * does when decimals of many digits are multiplied or divided.
     */
    boolean multiplyAndDivide(long factor, long divisor) {
        if (factor == Long.MIN_VALUE || high == Long.MIN_VALUE) {
            return false;
        }
        if (isLong() && Math.multiplyHigh(low, factor) == (low * factor) >> 63) {
            set(low * factor);
            divideRounding(divisor);
            return true;
        }
        long sign = (high ^ factor) >> 63;
        long size = Math.abs(factor);
        negateIf(high >> 63);
        long carry = Math.multiplyHigh(low, size) + ((low >> 63) & size);
        long top = Math.multiplyHigh(high, size);
        long middle = high * size;
        high = middle + carry;
        low *= size;
        // The carry is below 2^63, so the sum wraps exactly if it loses its top bit.
        top += (middle & ~high) >>> 63;
        if (top >= divisor) {
            return false;
        }
        long remainder = divideUnsigned(top, divisor);
        if (high < 0 || !add(0, (divisor - remainder - remainder - 1) >>> 63)) {
            return false;
        }
        negateIf(sign);
        return true;
    }

    private void negateIf(long mask) {
        high = highNegatedIf(mask, high, low);
        low = negatedIf(mask, low);
    }

    /** The mask has all bits or none. Signs are often random, which a branch would pay for. */
    static long negatedIf(long mask, long word) {
        return (word ^ mask) - mask;
    }

    /** The high word that goes with {@link #negatedIf} of the low one. */
    static long highNegatedIf(long mask, long high, long low) {
        return (high ^ mask) + ((mask & ~(low | -low)) >>> 63);
    }

    /** Divides the unsigned number that has {@code top}, which is less than the divisor, above these 128 bits. */
    private long divideUnsigned(long top, long divisor) {
        long upper = top == 0 && high >= 0 ? high / divisor : quotient(top, high, divisor);
        long lower = quotient(high - upper * divisor, low, divisor);
        long remainder = low - lower * divisor;
        high = upper;
        low = lower;
        return remainder;
    }

    /** Long division in base 2^32, with the divisor's top bit set so that each guessed digit is nearly right. */
    private static long quotient(long carried, long word, long divisor) {
        int shift = Long.numberOfLeadingZeros(divisor);
        long normal = divisor << shift;
        long top = (carried << shift) | (word >>> (64 - shift));
        long rest = word << shift;
        long first = quotientDigit(top, rest >>> 32, normal);
        long middle = ((top << 32) | (rest >>> 32)) - first * normal;
        return (first << 32) | quotientDigit(middle, rest & LOW_HALF, normal);
    }

    private static long quotientDigit(long top, long next, long divisor) {
        long leading = divisor >>> 32;
        long digit = ((top >>> 1) / leading) << 1;
        long remainder = top - digit * leading;
        long odd = (leading - 1 - remainder) >> 63;
        digit -= odd;
        remainder -= leading & odd;
        while (remainder <= LOW_HALF
                && (digit > LOW_HALF
                        || Long.compareUnsigned(digit * (divisor & LOW_HALF), (remainder << 32) | next) > 0)) {
            digit--;
            remainder += leading;
        }
        return digit;
    }
}
