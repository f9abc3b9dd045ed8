package io.millrace.combiners.window;

import io.millrace.columnar.batch.Column;
import java.io.IOException;

/** One window function over one tape. It is given every page, whole or in slices, in order. */
interface Evaluator {
    Column evaluate(Page page) throws IOException;

    /** A compiled call. */
    interface Factory {
        Evaluator over(Tape tape) throws IOException;
    }
}
