package io.millrace.formats.cache;

import static java.util.Objects.requireNonNull;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.BitSet;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.jspecify.annotations.Nullable;

/** Reads one version of a remote file: from the cache where it can, and else into it. Not thread-safe. */
public final class CachedFile implements Closeable {
    /** Hears where the bytes of each read came from. */
    public interface Tally {
        void read(long cachedBytes, long fetchedBytes);
    }

    /** A read is served in steps of this size, which bounds the buffer. A segment is a whole number of them. */
    private static final int STEP_BYTES = Segment.BYTES / 2;

    private final Path folder;
    private final Ledger ledger;
    private final FileSystem remote;
    private final FileStatus file;
    private final String identity;
    private final Tally tally;
    private byte[] blocks = new byte[0];
    private @Nullable FSDataInputStream stream;

    CachedFile(Path folder, Ledger ledger, FileSystem remote, FileStatus file, Tally tally) {
        this.folder = folder;
        this.ledger = ledger;
        this.remote = remote;
        this.file = file;
        this.identity = FileIdentity.of(file);
        this.tally = tally;
    }

    public void readFully(long offset, byte[] target, int at, int length) throws IOException {
        long end = offset + length;
        if (end > file.getLen()) {
            throw new EOFException(file.getPath() + " ends before byte " + end);
        }
        for (long from = offset; from < end; ) {
            long to = Math.min(end, (from / STEP_BYTES + 1) * STEP_BYTES);
            int skipped = (int) (from % Segment.BLOCK_BYTES);
            int size = (int) (to - from);
            long whole = (long) Segment.blocks(skipped + size) * Segment.BLOCK_BYTES;
            int fetched = load(from - skipped, (int) Math.min(whole, file.getLen() - (from - skipped)), skipped, size);
            System.arraycopy(blocks, skipped, target, at + (int) (from - offset), size);
            tally.read(size - fetched, fetched);
            from = to;
        }
    }

    /** Fills the buffer with whole blocks. Returns how many of the wanted bytes among them had to be fetched. */
    private int load(long start, int length, int wantedFrom, int wantedLength) throws IOException {
        if (blocks.length < length) {
            blocks = new byte[length];
        }
        Segment segment = new Segment(folder, identity, start / Segment.BYTES);
        int first = (int) (start % Segment.BYTES / Segment.BLOCK_BYTES);
        BitSet good = segment.read(first, blocks, length);
        good.set(Segment.blocks(length));
        int fetched = 0;
        for (int gap = good.nextClearBit(0); gap < Segment.blocks(length); ) {
            int gapEnd = good.nextSetBit(gap);
            int from = gap * Segment.BLOCK_BYTES;
            int to = Math.min(length, gapEnd * Segment.BLOCK_BYTES);
            stream().readFully(start + from, blocks, from, to - from);
            ledger.keep(segment, first + gap, blocks, from, to - from);
            fetched += Math.min(to, wantedFrom + wantedLength) - Math.max(from, wantedFrom);
            gap = good.nextClearBit(gapEnd);
        }
        return fetched;
    }

    /** Opened at the first miss, by when another file may have taken this one's name. */
    private FSDataInputStream stream() throws IOException {
        if (stream == null) {
            stream = remote.open(file.getPath());
            if (!FileIdentity.of(remote.getFileStatus(file.getPath())).equals(identity)) {
                close();
                throw new MillraceException(
                        ErrorCode.IO_ERROR,
                        file.getPath() + " changed while it was read. Run again once nothing is writing to it.");
            }
        }
        return requireNonNull(stream);
    }

    @Override
    public void close() throws IOException {
        FSDataInputStream open = stream;
        stream = null;
        if (open != null) {
            open.close();
        }
    }
}
