package io.millrace.compression;

import java.io.IOException;

/** Decodes the input at a {@link Window}'s cursor, a bounded piece at a time. */
interface Decoder {
    /**
     * Consumes some input, which may hold no data. Returns false at a proper end.
     *
     * @throws Damage if the input breaks its format
     */
    boolean next(Decoded out) throws IOException;

    /** Whether a new decoder could take over at the cursor. */
    default boolean betweenBlocks() {
        return false;
    }

    /** Checks now what the decoder that takes over at the cursor will be unable to. */
    default void handOver() throws IOException {}

    /** Frees native memory. */
    default void release() {}
}
