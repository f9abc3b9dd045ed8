package io.millrace.compression;

import java.io.IOException;

/** How a format chains its blocks. Each test looks at a {@link Window}'s cursor, and depends on the file alone. */
interface Framing {
    /** The most that is held of one block, stored or decoded. */
    int MAX_BLOCK_BYTES = (1 << 24) - 1;

    /** The first byte of every block at which a split may start. */
    byte marker();

    /** Whether this looks like the header of a link of the chain. Leaves the cursor where it is. */
    boolean atBlock(Window in) throws IOException;

    /** Whether this looks like a link at which a split may start. Leaves the cursor where it is. */
    default boolean atStart(Window in) throws IOException {
        return atBlock(in);
    }

    /** Moves over a link that {@link #atBlock} accepts, by its lengths alone; false if they are impossible. */
    boolean skipBlock(Window in) throws IOException;

    /** A last, costly test, for a format whose headers can occur by chance. May move the cursor. */
    default boolean confirmStart(Window in) throws IOException {
        return true;
    }

    /** A decoder for the start of the file, or for a place where a split may start. */
    Decoder decoder(Window in);

    /** The framing that a file's first bytes announce, whatever its name says. */
    static Framing byContent(Window in, Framing otherwise) throws IOException {
        if (in.startsWith(GzipFraming.MAGIC)) {
            return new GzipFraming();
        }
        if (in.startsWith(ZstdFraming.MAGIC)) {
            return new ZstdFraming();
        }
        if (in.startsWith(Lz4FrameDecoder.MAGIC)) {
            return new HadoopFraming(new Lz4Chunks());
        }
        return in.startsWith(SnappyFrames.MAGIC) ? new HadoopFraming(new SnappyChunks()) : otherwise;
    }
}
