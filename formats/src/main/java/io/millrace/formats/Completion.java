package io.millrace.formats;

import io.millrace.columnar.batch.Batch;
import java.util.function.UnaryOperator;

/** Adds columns to the rows that come from files. */
public interface Completion extends Derivation {
    /** For one thread. */
    UnaryOperator<Batch> completer();

    @Override
    default Rows from(Rows source, ReadLog log) {
        UnaryOperator<Batch> completer = completer();
        return () -> {
            Batch batch = source.next();
            return batch == null ? null : completer.apply(batch);
        };
    }
}
