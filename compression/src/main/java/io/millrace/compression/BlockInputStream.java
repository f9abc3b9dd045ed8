package io.millrace.compression;

import static java.util.Objects.requireNonNull;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.hadoop.io.compress.SplitCompressionInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Decodes a file from the start of one split to the end of the file.
 *
 * <p>A split owns the blocks from the {@link StartFinder}'s guess for its start to the guess for its end. It fails
 * unless its own chain leads exactly to the latter. The first split starts on the true chain, so if none fails, all do.
 *
 * <p>As Hadoop's line readers need, a read returns bytes of one block only, and {@link #getPos} passes the split's end
 * with the first read of a block that it does not own.
 */
final class BlockInputStream extends SplitCompressionInputStream {
    private static final long WHOLE_FILE = Long.MAX_VALUE - 1;

    private final Window window;
    private final Supplier<String> fileName;
    private final Framing framingOfSuffix;
    private final Decoded decoded = new Decoded();
    private final byte[] oneByte = new byte[1];
    private @Nullable Decoder decoder;
    private @Nullable StartFinder finder;
    private @Nullable IOException failure;
    private boolean ended;
    private long searchFrom;
    private long reportedPosition;

    private BlockInputStream(
            InputStream in, Window window, long start, long end, Framing framing, Supplier<String> fileName)
            throws IOException {
        super(in, start, end);
        this.window = window;
        this.fileName = fileName;
        this.framingOfSuffix = framing;
        this.searchFrom = end;
        this.reportedPosition = start;
    }

    /** Neither seeks, nor reads before it is asked to. */
    static BlockInputStream whole(InputStream in, Framing framing, Supplier<String> fileName) throws IOException {
        return new BlockInputStream(in, Window.sequential(in), 0, WHOLE_FILE, framing, fileName);
    }

    static BlockInputStream split(InputStream in, long start, long end, Framing framing, Supplier<String> fileName)
            throws IOException {
        BlockInputStream stream =
                new BlockInputStream(in, Window.seekable(in), start, Math.min(end, WHOLE_FILE), framing, fileName);
        stream.findStart();
        return stream;
    }

    private void findStart() throws IOException {
        Framing framing = Framing.byContent(window, framingOfSuffix);
        finder = new StartFinder(window, framing);
        long start = getAdjustedStart();
        long end = getAdjustedEnd();
        long first = start >= end ? StartFinder.NONE : start == 0 ? 0 : guess(start, end);
        if (first == StartFinder.NONE) {
            ended = true;
            reportedPosition = end + 1;
        } else {
            window.seek(first);
            decoder = framing.decoder(window);
        }
    }

    @Override
    public int read() throws IOException {
        return read(oneByte, 0, 1) < 0 ? -1 : oneByte[0] & 0xff;
    }

    @Override
    public int read(byte[] array, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, array.length);
        if (failure != null) {
            throw failure;
        }
        if (length == 0) {
            return 0;
        }
        if (decoded.length() == 0) {
            decoded.offer(array, offset, length);
            try {
                decodeMore();
            } catch (IOException e) {
                failure = e;
                throw e;
            }
        }
        int count = decoded.moveTo(array, offset, length);
        return count == 0 ? -1 : count;
    }

    private void decodeMore() throws IOException {
        while (!ended && decoded.length() == 0) {
            if (decoder == null) {
                decoder = Framing.byContent(window, framingOfSuffix).decoder(window);
            }
            long here = window.position();
            try {
                if (reportedPosition <= getAdjustedEnd()) {
                    reportedPosition = isNextSplits(decoder) ? here + 1 : Math.min(here, getAdjustedEnd());
                }
                if (!decoder.next(decoded)) {
                    releaseDecoder();
                }
            } catch (Damage damage) {
                throw error(
                        ErrorCode.CORRUPT_FILE,
                        " is damaged or cut short near byte " + here + ": " + damage.getMessage()
                                + ". Restore the file, or leave it out.",
                        damage);
            }
        }
    }

    /** Whether a later split starts at the cursor. Fails if one starts at a place that the chain has passed over. */
    private boolean isNextSplits(Decoder current) throws IOException {
        long here = window.position();
        if (here < searchFrom || !current.betweenBlocks() || (here == searchFrom && !window.has(1))) {
            return false;
        }
        long guess = guess(searchFrom, here + 1);
        window.seek(here);
        searchFrom = here + 1;
        if (guess == here) {
            current.handOver();
        } else if (guess != StartFinder.NONE) {
            throw cannotSplit(guess, null);
        }
        return guess == here;
    }

    private long guess(long from, long to) throws IOException {
        try {
            return requireNonNull(finder).firstStart(from, to);
        } catch (StartFinder.Confused confused) {
            throw cannotSplit(from, confused);
        }
    }

    private IOException cannotSplit(long position, @Nullable Throwable cause) {
        return error(
                ErrorCode.UNSUPPORTED_FILE,
                " cannot be split near byte " + position + ", where its data looks like its own compressed blocks."
                        + " Read it in one task, with a split size above the file's size (--split-size, or"
                        + " mapreduce.input.fileinputformat.split.minsize in a plain job).",
                cause);
    }

    /** Hadoop expects an IOException of a stream, and Millrace looks for its own among the causes. */
    private IOException error(ErrorCode code, String afterName, @Nullable Throwable cause) {
        MillraceException error = new MillraceException(code, fileName.get() + afterName, cause);
        return new IOException(error.getMessage(), error);
    }

    @Override
    public long getPos() {
        return reportedPosition;
    }

    @Override
    public int available() {
        return decoded.length();
    }

    /** Starts again with what the underlying stream holds next, as sequence files do for each record or block. */
    @Override
    public void resetState() {
        releaseDecoder();
        ended = false;
        failure = null;
        decoded.setLength(0);
        window.forgetAndCountFrom(0);
    }

    private void releaseDecoder() {
        if (decoder != null) {
            decoder.release();
            decoder = null;
        }
        ended = true;
    }

    @Override
    public void close() throws IOException {
        releaseDecoder();
        failure = new IOException("The stream is closed");
        super.close();
    }
}
