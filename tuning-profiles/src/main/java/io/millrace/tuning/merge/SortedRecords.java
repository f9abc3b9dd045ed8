package io.millrace.tuning.merge;

import java.io.Closeable;
import java.io.IOException;

/**
 * A cursor over serialised records in key order. It starts before the first record. A record's value follows its key in
 * {@link #bytes}, and both stay valid until the next call of {@link #next}.
 */
public interface SortedRecords extends Closeable {
    /** Moves to the next record, or returns false, after which it must not be called again. */
    boolean next() throws IOException;

    /** As {@link #next}, but a large value may stay unread. Call {@link #readValue} before moving on. */
    default boolean nextKey() throws IOException {
        return next();
    }

    /**
     * Completes the record, in {@code spare} if it needs room. Returns {@code spare}, or the larger array that took its
     * place, which the caller may lend again once this record is done with.
     */
    default byte[] readValue(byte[] spare) throws IOException {
        return spare;
    }

    byte[] bytes();

    int keyStart();

    int keyLength();

    int valueLength();

    /** True only if the key has the same bytes as the one before it. False promises nothing. */
    boolean repeatsKey();
}
