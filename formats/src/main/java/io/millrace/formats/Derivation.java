package io.millrace.formats;

import io.millrace.columnar.batch.Batch;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes rows from other rows as they are read, such as records from lines. */
public interface Derivation extends Serializable {
    /** Rows that are pulled by one thread. */
    interface Rows {
        /** A batch that is not empty, or null at the end. */
        @Nullable
        Batch next() throws IOException;
    }

    Rows from(Rows source, ReadLog log);

    /** All that comes of some batches, such as a sample. */
    default List<Batch> fromAll(List<Batch> source, ReadLog log) throws IOException {
        Iterator<Batch> remaining = source.iterator();
        Rows rows = from(() -> remaining.hasNext() ? remaining.next() : null, log);
        List<Batch> derived = new ArrayList<>();
        for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
            derived.add(batch);
        }
        return derived;
    }

    /** The splits that give what comes of these. */
    default List<Split> fromSplits(List<Split> source) {
        return source.stream()
                .<Split>map(split -> new DerivedSplit(split, this))
                .toList();
    }
}
