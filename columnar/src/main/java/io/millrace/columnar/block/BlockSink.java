package io.millrace.columnar.block;

import java.io.IOException;

/** Takes encoded blocks. The bytes are valid only during the call. */
@FunctionalInterface
public interface BlockSink {
    void accept(int bucket, byte[] block, int length) throws IOException;

    /** Asked before each block. Compressing costs more than it saves where blocks stay in memory. */
    default boolean wantsCompression() {
        return true;
    }
}
