package io.millrace.combiners.proof;

/** Whether a combiner may change the last bits of a result. */
public enum Rounding {
    EXACT,
    /** Floating-point sums are combined too. */
    MAY_DIFFER
}
