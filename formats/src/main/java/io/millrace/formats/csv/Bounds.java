package io.millrace.formats.csv;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.text.TextFile;
import io.millrace.formats.text.TextPiece;
import io.millrace.formats.text.TextWindow;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/**
 * Finds the first record of a piece. A line break may lie inside quotes, so from the midst of a file that is a guess;
 * only a reading from the file's start is sure.
 */
final class Bounds {
    private Bounds() {}

    /** Moves a fresh window to its piece's first record. */
    static void enter(TextWindow window, Layout layout) throws IOException {
        TextPiece piece = window.piece();
        if (piece.firstRecord() != TextPiece.UNKNOWN) {
            window.skipTo(piece.firstRecord());
        } else if (piece.ordinal() == 0 || (piece.file().isPlain() && layout.dataStart() > piece.start())) {
            window.skipTo(layout.dataStart() - piece.start());
        } else {
            window.skipLine();
            if (!window.isEnded() && window.at() > window.limit() / 2) {
                window.fill();
            }
            window.moveTo(guess(window, layout));
        }
    }

    /** The window is at the start of a line. If that is inside a field, the next lone quote has to close the field. */
    private static int guess(TextWindow window, Layout layout) {
        Tokenizer tokens = new Tokenizer(window, layout.dialect(), 1);
        byte[] bytes = window.bytes();
        int line = window.at();
        int quote = tokens.loneQuote(bytes, line);
        if (quote == window.limit() || !tokens.endsField(bytes, quote + 1)) {
            return line;
        }
        boolean couldOpen = quote == line || tokens.endsField(bytes, quote - 1);
        if ((couldOpen || !layout.multiline()) && isWellFormed(tokens, layout, line, quote)) {
            return line;
        }
        int next = tokens.scan(quote + 1, 0, 1);
        return next == TextWindow.INCOMPLETE || tokens.fields() > layout.width() ? line : next;
    }

    private static boolean isWellFormed(Tokenizer tokens, Layout layout, int from, int through) {
        int at = from;
        while (at <= through) {
            at = tokens.scan(at, 0, 1);
            if (at == TextWindow.INCOMPLETE) {
                return true;
            }
            if (tokens.isMalformed() || (tokens.fields() != layout.width() && !tokens.isBlank(0))) {
                return false;
            }
        }
        return true;
    }

    /** The first {@code wanted} of a file's {@code count} pieces with their true first records, by reading up to there. */
    static List<TextPiece> scan(Configuration conf, TextFile file, Layout layout, int count, int wanted)
            throws IOException {
        List<TextPiece> pieces = new ArrayList<>(List.of(new TextPiece(file, 0, count)));
        while (pieces.size() < wanted) {
            try (TextWindow window = new TextWindow(conf, pieces.get(pieces.size() - 1), TextWindow.READING_BYTES)) {
                enter(window, layout);
                Tokenizer tokens = new Tokenizer(window, layout.dialect(), 0);
                while (window.hasRecord()) {
                    int next = tokens.scan(window.at(), 0, 0);
                    if (next == TextWindow.INCOMPLETE) {
                        window.fill();
                    } else {
                        window.moveTo(next);
                    }
                }
                pieces.add(new TextPiece(file, pieces.size(), count, window.offsetInNextPiece()));
            }
        }
        return pieces;
    }

    static void confirm(Configuration conf, TextPiece piece, Layout layout) throws IOException {
        if (piece.ordinal() == 0 || piece.firstRecord() != TextPiece.UNKNOWN) {
            return;
        }
        TextPiece scanned = scan(conf, piece.file(), layout, piece.count(), piece.ordinal() + 1)
                .get(piece.ordinal());
        try (TextWindow window = new TextWindow(conf, piece, TextWindow.READING_BYTES)) {
            enter(window, layout);
            if (window.offset() != scanned.firstRecord()) {
                throw new MillraceException(
                        ErrorCode.SPLIT_MISGUESSED,
                        "The split of " + piece.file().path() + " from byte " + piece.start()
                                + " began inside a record.");
            }
        }
    }

    /**
     * A place in a file, on which neighbouring pieces agree even where it is compressed and offsets in the whole text
     * are unknown.
     */
    static long place(int ordinal, long offsetInPiece) {
        return ((long) ordinal << 40) + offsetInPiece;
    }
}
