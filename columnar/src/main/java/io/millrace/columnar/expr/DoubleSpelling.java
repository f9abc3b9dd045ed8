package io.millrace.columnar.expr;

/**
 * Doubles as {@link Double#toString} spells them. For numbers of everyday size that is the shortest decimal which reads
 * back, and 128 bits find it exactly, several times as fast as Java 17 does.
 */
final class DoubleSpelling {
    private static final int FRACTION_BITS = 52;
    private static final int EXPONENT_BIAS = 1023;

    /** Enough to tell any two doubles apart. */
    private static final int DIGITS = 17;

    /** In this range a power of two has few digits, so it does not matter that its lower neighbour is nearer. */
    private static final double LEAST = 0x1p-20;

    private static final double BEYOND = 0x1p49;
    private static final long[] POWERS_OF_FIVE = new long[24];

    static {
        POWERS_OF_FIVE[0] = 1;
        for (int exponent = 1; exponent < POWERS_OF_FIVE.length; exponent++) {
            POWERS_OF_FIVE[exponent] = 5 * POWERS_OF_FIVE[exponent - 1];
        }
    }

    private DoubleSpelling() {}

    static void write(double value, TextBuilder out) {
        double size = Math.abs(value);
        if (!(size >= LEAST && size < BEYOND)) {
            out.append(Double.toString(value));
            return;
        }
        if (value < 0) {
            out.append('-');
        }
        long bits = Double.doubleToRawLongBits(size);
        long significand = (bits & ((1L << FRACTION_BITS) - 1)) | (1L << FRACTION_BITS);
        int twos = (int) (bits >>> FRACTION_BITS) - EXPONENT_BIAS;
        // 1233 / 4096 is about log10(2), so this is the exponent of ten or one less.
        int tens = (twos * 1233) >> 12;
        long digits = shortest(significand, twos, tens);
        if (digits >= Decimals.powerOfTen(DIGITS)) {
            digits = shortest(significand, twos, ++tens);
        }
        place(digits, tens, out);
    }

    /** The decimal, filled up with zeros. It has {@link #DIGITS} digits if {@code tens} is the number's exponent. */
    private static long shortest(long significand, int twos, int tens) {
        int scale = DIGITS - 1 - tens;
        // In units of 2^-shift, the scaled number is the product, and half the gap to its neighbours is the factor.
        long factor = POWERS_OF_FIVE[scale];
        int shift = FRACTION_BITS + 1 - twos - scale;
        long low = 2 * significand * factor;
        long whole = (Math.multiplyHigh(2 * significand, factor) << (Long.SIZE - shift)) | (low >>> shift);
        long fraction = low & ((1L << shift) - 1);
        // Both ends are odd numbers of units, so neither is whole.
        long below = whole + ((fraction - factor) >> shift);
        long most = whole + ((fraction + factor) >> shift);
        // The range is under 23 wide, so it holds at most one multiple of 100.
        if (most / 100 * 100 > below) {
            return most / 100 * 100;
        }
        if (most / 10 * 10 > below) {
            long tenth = whole / 10;
            return 10 * nearest(tenth, ((whole - 10 * tenth) << shift) + fraction, 5L << shift);
        }
        return nearest(whole, fraction, 1L << (shift - 1));
    }

    /** A tie goes to the even neighbour. */
    private static long nearest(long floor, long rest, long half) {
        return floor + ((half - rest - (floor & 1)) >>> 63);
    }

    private static void place(long digits, int tens, TextBuilder out) {
        boolean isPlain = tens >= -3 && tens < 7;
        int decimals = DIGITS - 1 - (isPlain ? tens : 0);
        long unit = Decimals.powerOfTen(Math.min(decimals, DIGITS));
        long whole = digits / unit;
        out.appendDigits(whole, 1);
        out.append('.');
        out.appendFraction(digits - whole * unit, decimals);
        if (!isPlain) {
            out.append('E');
            out.appendSigned(tens, 1);
        }
    }
}
