package io.millrace.compression;

import java.io.IOException;
import java.io.OutputStream;

/** Writes one compressed stream, as blocks that do not depend on each other. */
interface Encoder {
    void writeBlock(byte[] raw, int offset, int length, OutputStream out) throws IOException;

    /** Writes what ends the stream. */
    default void finish(OutputStream out) throws IOException {}

    /** Frees native memory. */
    default void release() {}
}
