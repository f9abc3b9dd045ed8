package io.millrace.combiners;

import io.millrace.columnar.batch.Column;
import java.util.function.IntPredicate;

/** Keeps each group's least or greatest value. */
abstract class ExtremeAccumulator extends Accumulator {
    /** Tells whether a row holds its group's extreme. The rows have been merged, and none is null. */
    abstract IntPredicate isBest(int[] groups, Column values);
}
