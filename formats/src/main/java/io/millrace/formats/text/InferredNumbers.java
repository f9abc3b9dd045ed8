package io.millrace.formats.text;

import io.millrace.columnar.type.DataType;

/** What CSV and JSON Lines agree on when they infer the type of numbers from their digits. */
public final class InferredNumbers {
    /** A double holds every whole number of this many digits. */
    public static final int EXACT_DOUBLE_DIGITS = 15;

    /** Enough digits to tell any two doubles apart, so programs print no more. */
    public static final int DOUBLE_DIGITS = 17;

    /** Whole digits kept free in a narrow decimal, for larger values than were seen. */
    private static final int SPARE_DIGITS = 3;

    private InferredNumbers() {}

    /** For values with up to so many digits before the point and after it, 38 at most in all. */
    public static DataType decimal(int whole, int scale) {
        boolean narrow = whole + scale + SPARE_DIGITS <= DataType.MAX_LONG_PRECISION;
        return DataType.decimal(narrow ? DataType.MAX_LONG_PRECISION : DataType.MAX_PRECISION, scale);
    }
}
