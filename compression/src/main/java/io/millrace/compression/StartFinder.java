package io.millrace.compression;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Guesses where a split may start. Whether an offset qualifies depends on the file alone, so the two splits at a
 * boundary make the same guess, and the earlier one, which arrives along the true chain, can check it.
 */
final class StartFinder {
    static final long NONE = -1;

    /**
     * How far a chain must hold. That is further than a writer, by default, stores data with no header of its own in
     * between, so blocks that are only another block's payload do not qualify.
     */
    private static final int CHAIN_BYTES = 320 * 1024;

    // False chains may be followed this far in all, which keeps the search linear on hostile input.
    private static final long FREE_DETOUR_BYTES = 256L << 20;
    private static final long DETOUR_BYTES_PER_BYTE = 256;

    /** The search met so much that looks like blocks that it gave up. */
    static final class Confused extends IOException {
        private static final long serialVersionUID = 1L;
    }

    private final Window in;
    private final Framing framing;
    private @Nullable Boolean splittable;
    private long detourBytesLeft = FREE_DETOUR_BYTES;

    /** The finder moves the window's cursor. */
    StartFinder(Window in, Framing framing) {
        this.in = in;
        this.framing = framing;
    }

    /** Whether the file begins with a block and goes on after it. Any other file belongs to its first split. */
    boolean isSplittable() throws IOException {
        if (splittable == null) {
            in.seek(0);
            splittable = framing.atBlock(in) && framing.skipBlock(in) && in.has(1);
        }
        return splittable;
    }

    /** The first offset that qualifies from {@code from} up to, but not including, {@code to}; or {@link #NONE}. */
    long firstStart(long from, long to) throws IOException {
        if (!isSplittable()) {
            return NONE;
        }
        long searched = from;
        in.seek(from);
        while (in.find(framing.marker(), to)) {
            long candidate = in.position();
            detourBytesLeft += (candidate - searched) * DETOUR_BYTES_PER_BYTE;
            searched = candidate;
            if (framing.atStart(in) && qualifies(candidate)) {
                return candidate;
            }
            if (detourBytesLeft < 0) {
                throw new Confused();
            }
            in.seek(candidate + 1);
        }
        return NONE;
    }

    private boolean qualifies(long candidate) throws IOException {
        boolean holds = chainHolds(candidate + CHAIN_BYTES);
        detourBytesLeft -= in.position() - candidate;
        in.seek(candidate);
        return holds && framing.confirmStart(in);
    }

    private boolean chainHolds(long until) throws IOException {
        while (in.position() < until) {
            if (!framing.skipBlock(in)) {
                return false;
            }
            if (!in.has(1)) {
                return true;
            }
            if (!framing.atBlock(in)) {
                return false;
            }
        }
        return true;
    }
}
