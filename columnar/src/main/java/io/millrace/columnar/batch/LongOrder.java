package io.millrace.columnar.batch;

/** The order of the values in a {@link LongColumn}, on which comparisons and sorts agree. */
public final class LongOrder {
    private LongOrder() {}

    /** A double's bits as a long that orders as SQL does: -0.0 equals 0.0, and NaN equals itself and comes last. */
    public static long ofDouble(long bits) {
        long canonical = Double.doubleToLongBits(Double.longBitsToDouble(bits) + 0.0);
        return canonical ^ ((canonical >> 63) & Long.MAX_VALUE);
    }

    /** 1 or 0, without a branch that data in no order would mispredict. */
    public static long isLess(long a, long b) {
        long difference = a - b;
        return (difference ^ ((a ^ b) & (difference ^ a))) >>> 63;
    }
}
