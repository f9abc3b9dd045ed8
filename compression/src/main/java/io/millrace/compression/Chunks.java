package io.millrace.compression;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Snappy or LZ4 without any framing. A chunk that holds data never begins with a zero byte. */
interface Chunks {
    /** How many bytes of a chunk {@link #beginsWell} wants to see. */
    int PREVIEW_BYTES = 256;

    int maxStoredLength(int rawLength);

    /** Returns the stored length. The target has room for {@link #maxStoredLength}. */
    int compress(byte[] raw, int offset, int length, byte[] target, int targetOffset) throws IOException;

    /** Fails with {@link Damage} if the chunk is malformed or holds more than {@code maxRawLength} bytes. */
    void decompress(byte[] stored, int offset, int length, int maxRawLength, Decoded out) throws IOException;

    /** Whether the first {@code seen} bytes of a chunk refer only to data that they have produced. */
    boolean beginsWell(byte[] stored, int offset, int seen, int length);

    /** A decoder for the stream at the cursor, if it has another framing than Hadoop's. Leaves the cursor. */
    @Nullable
    Decoder otherFraming(Window in) throws IOException;
}
