package io.millrace.formats;

import io.millrace.columnar.batch.Batch;
import java.io.Serializable;
import java.util.function.UnaryOperator;

/** Adds columns to the rows that come from files. */
public interface Completion extends Serializable {
    /** For one thread. */
    UnaryOperator<Batch> completer();
}
