package io.millrace.formats;

/** Floating-point numbers of 16 bits, as Parquet and Arrow store them. */
public final class HalfFloats {
    private HalfFloats() {}

    /** Moved into a float's place, a half's bits spell its value over 2^112, subnormals included. */
    public static float toFloat(short bits) {
        int moved = (bits & 0x7FFF) << 13;
        float magnitude = (bits & 0x7C00) == 0x7C00
                ? Float.intBitsToFloat(moved | 0x7F80_0000)
                : Float.intBitsToFloat(moved) * 0x1p112f;
        return bits < 0 ? -magnitude : magnitude;
    }
}
