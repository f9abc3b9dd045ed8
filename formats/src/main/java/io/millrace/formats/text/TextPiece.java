package io.millrace.formats.text;

import java.io.Serializable;

/**
 * One of {@code count} even pieces of a file. It owns the records that start after its first byte of text and up to the
 * next piece's first byte, inclusive; the first piece also owns the record at the very start.
 *
 * @param firstRecord how far into its text the piece's first record starts, or {@link #UNKNOWN}
 */
public record TextPiece(TextFile file, int ordinal, int count, long firstRecord) implements Serializable {
    public static final long UNKNOWN = -1;

    public TextPiece(TextFile file, int ordinal, int count) {
        this(file, ordinal, count, UNKNOWN);
    }

    public static TextPiece whole(TextFile file) {
        return new TextPiece(file, 0, 1);
    }

    public long start() {
        return cut(ordinal);
    }

    long end() {
        return cut(ordinal + 1);
    }

    long storedBytes() {
        return end() - start();
    }

    boolean isLast() {
        return ordinal == count - 1;
    }

    private long cut(int pieces) {
        return file.length() / count * pieces + file.length() % count * pieces / count;
    }
}
