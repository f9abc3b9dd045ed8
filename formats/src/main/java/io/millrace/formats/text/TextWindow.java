package io.millrace.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.columnar.batch.Bytes;
import io.millrace.columnar.batch.Utf8Check;
import io.millrace.columnar.batch.Words;
import io.millrace.core.ByteSize;
import io.millrace.formats.ReadLog;
import java.io.Closeable;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;

/**
 * A buffer that slides over the text of a piece, and on into the next to finish a record. The bytes from {@link #at()} to
 * {@link #limit()} are unread. A line feed and some padding follow them, so that searches need no other bound.
 */
public final class TextWindow implements Closeable {
    public static final int MAX_RECORD_BYTES = 32 << 20;

    /** The buffer for reading a whole piece. */
    public static final int READING_BYTES = 1 << 20;

    /** The result of a search that needs more text. */
    public static final int INCOMPLETE = -1;

    private static final String NOT_UTF8 =
            "these bytes are not UTF-8. Name the file's encoding with --encoding, such as windows-1252 or UTF-16.";

    private static final int PADDING = 24;
    private static final int LEAST_BYTES = 4 << 10;
    private static final int LIKELY_COMPRESSION = 8;
    private static final long UNBOUNDED = Long.MAX_VALUE;

    /** Larger reads from a local file go through freshly mapped memory. */
    private static final int READ_BYTES = 64 << 10;

    private final TextPiece piece;
    private final TextStream stream;
    private byte[] bytes;
    private int at;
    private int limit;
    private boolean ended;
    private long storedBytesRead;

    /** Offsets in the piece's text: of the buffer's first byte, and of the next piece's first byte once known. */
    private long base;

    private long boundary;

    public TextWindow(Configuration conf, TextPiece piece, int bufferBytes) throws IOException {
        boolean plain = piece.file().isPlain();
        long likelyBytes = piece.storedBytes() * (plain ? 1 : LIKELY_COMPRESSION) + LEAST_BYTES;
        this.piece = piece;
        this.bytes = new byte[(int) Math.min(bufferBytes, likelyBytes) + PADDING];
        this.bytes[0] = '\n';
        this.boundary = plain && !piece.isLast() ? piece.storedBytes() : UNBOUNDED;
        this.stream = new TextStream(conf, piece);
    }

    public TextPiece piece() {
        return piece;
    }

    /** The buffer, until the next call that reads. */
    public byte[] bytes() {
        return bytes;
    }

    public int at() {
        return at;
    }

    public int limit() {
        return limit;
    }

    /** Whether the file ends at the limit. */
    public boolean isEnded() {
        return ended;
    }

    public void moveTo(int index) {
        at = index;
    }

    /** How far into the piece's text the next unread byte lies. */
    public long offset() {
        return base + at;
    }

    /** How far into the next piece's text the next unread byte lies, once this piece has been read. */
    public long offsetInNextPiece() {
        return offset() - Math.min(boundary, base + limit);
    }

    /** Records that start in the buffer before this index belong to the piece. */
    public int ownedLimit() {
        return (int) Math.max(0, Math.min(limit - 1L, boundary - base) + 1);
    }

    /** Tops the buffer up if it runs low, and tells whether a record of the piece starts at the next byte. */
    public boolean hasRecord() throws IOException {
        if (!ended && offset() <= boundary && limit - at < bytes.length / 2) {
            fill();
        }
        return at < ownedLimit();
    }

    /** Whether the unread bytes are as many as a record may have. */
    public boolean isFull() {
        return limit - at >= MAX_RECORD_BYTES;
    }

    /** Reads more text, growing the buffer if it is all unread. Indexes into the buffer become stale. */
    public void fill() throws IOException {
        if (isFull()) {
            String reason = "the record is longer than the limit of " + ByteSize.format(MAX_RECORD_BYTES)
                    + ". Check that the file is text, with a line end after each record.";
            throw badRecord(at, at, reason).failure();
        }
        byte[] old = bytes;
        if (limit - at == old.length - PADDING) {
            bytes = new byte[Math.min(2 * (limit - at), MAX_RECORD_BYTES) + PADDING];
        }
        System.arraycopy(old, at, bytes, 0, limit - at);
        base += at;
        limit -= at;
        at = 0;
        while (!ended && limit < bytes.length - PADDING) {
            int count = stream.read(bytes, limit, Math.min(READ_BYTES, bytes.length - PADDING - limit));
            ended = count < 0;
            if (boundary == UNBOUNDED && !ended && stream.hasLeftPiece()) {
                boundary = base + limit;
            }
            limit += Math.max(count, 0);
        }
        bytes[limit] = '\n';
        storedBytesRead = stream.storedBytesRead();
    }

    /** Moves forward to an offset in the piece's text, or to the end of the file. */
    public void skipTo(long offset) throws IOException {
        while (offset > base + limit && !ended) {
            at = limit;
            fill();
        }
        at = (int) Math.min(offset - base, limit);
    }

    /** Moves past the next line end. */
    public void skipLine() throws IOException {
        int next;
        while ((next = afterLineEnd(Words.findLineEnd(bytes, at))) == INCOMPLETE) {
            at = Math.max(at, limit - 1);
            fill();
        }
        at = next;
    }

    /** Where the next line starts, given the index of a line end or the limit; or {@link #INCOMPLETE}. */
    public int afterLineEnd(int lineEnd) {
        if (lineEnd < limit && bytes[lineEnd] == '\n') {
            return lineEnd + 1;
        }
        if (lineEnd + 1 >= limit) {
            return ended ? limit : INCOMPLETE;
        }
        return lineEnd + (bytes[lineEnd + 1] == '\n' ? 2 : 1);
    }

    /** The index after the byte-order mark if this index is the start of a file that has one, else the same. */
    public int afterByteOrderMark(int index) {
        boolean first = piece.ordinal() == 0 && base + index == 0;
        return first && limit >= 3 && (Bytes.getInt(bytes, 0) & 0xFFFFFF) == 0xBFBBEF ? 3 : index;
    }

    /** The index of the first byte in a range that is not UTF-8, or {@code to}. */
    public int validUntil(int from, int to) {
        return Utf8Check.validUntil(bytes, from, to);
    }

    /** The file as messages name it. In the midst of a compressed file, positions can count only from the piece. */
    public String name() {
        String path = piece.file().path().toString();
        return piece.file().compressed() && piece.ordinal() > 0
                ? path + " (from the first block after byte " + piece.start() + ")"
                : path;
    }

    /** The position in the text of {@link #name()} of an index into the buffer. */
    public long position(int index) {
        return (piece.file().compressed() ? 0 : piece.start()) + base + index;
    }

    /** Describes the record in a range of the buffer, which may take in its line end. */
    public ReadLog.BadRecord badRecord(int from, int to, String reason) {
        int end = to;
        while (end > from && (bytes[end - 1] == '\n' || bytes[end - 1] == '\r')) {
            end--;
        }
        return new ReadLog.BadRecord(name(), position(from), reason, new String(bytes, from, end - from, UTF_8));
    }

    /** Describes a record that is not UTF-8. */
    public ReadLog.BadRecord badlyEncoded(int from, int to) {
        return badRecord(from, to, "from byte " + position(validUntil(from, to)) + " on, " + NOT_UTF8);
    }

    /** The share of the piece that lies before the next unread byte. */
    public double progress() {
        double storedPerByte = (double) storedBytesRead / Math.max(1, base + limit);
        return Math.min(1, offset() * storedPerByte / Math.max(1, piece.storedBytes()));
    }

    @Override
    public void close() throws IOException {
        stream.close();
    }
}
