package io.millrace.formats.csv;

import io.millrace.columnar.batch.Batch;
import io.millrace.formats.ReadLog;
import io.millrace.formats.text.TextWindow;
import java.io.IOException;

/** The well-formed records of a piece, a block at a time. The others go to the log, and blank lines are passed over. */
final class Records {
    private static final int MOST_FIELDS_IN_BLOCK = 1 << 17;

    final TextWindow window;
    final Tokenizer tokens;

    /** Field {@code f} of row {@code r} is in the tokenizer's slot {@code r * width + f}. */
    final int width;

    private final Layout layout;
    private final ReadLog log;
    private final boolean skipsEmptyRows;
    private final int[] starts;
    private final int[] ends;

    /** The window stands at the start of a record. */
    Records(TextWindow window, Layout layout, ReadLog log) {
        this.window = window;
        this.layout = layout;
        this.log = log;
        this.width = layout.width();
        // Bare delimiters are how a spreadsheet saves an empty row, and how a job writes a row of nulls.
        this.skipsEmptyRows =
                width > 1 && !window.piece().file().path().getName().startsWith("part-");
        int fields = Math.min(MOST_FIELDS_IN_BLOCK, window.bytes().length / 4);
        int rows = Math.max(1, Math.min(Batch.TARGET_ROWS, fields / width));
        this.tokens = new Tokenizer(window, layout.dialect(), rows * width);
        this.starts = new int[rows];
        this.ends = new int[rows];
    }

    /** Reads a block, which stays valid until the next call. Returns its rows, or 0 at the end of the piece. */
    int next() throws IOException {
        while (window.hasRecord()) {
            int from = window.at();
            int rows = tokenize();
            if (window.at() == from) {
                window.fill();
            } else if (window.validUntil(from, window.at()) < window.at()) {
                rows = rejectBadlyEncoded(rows);
            }
            if (rows > 0) {
                return rows;
            }
        }
        return 0;
    }

    ReadLog.BadRecord badRecord(int row, String reason) {
        return window.badRecord(starts[row], ends[row], reason);
    }

    private int tokenize() throws IOException {
        int at = window.at();
        int stop = Math.min(window.ownedLimit(), at + Batch.TARGET_BYTES);
        boolean endsInDelimiter = layout.columns() < width;
        int rows = 0;
        while (rows < starts.length && at < stop) {
            int slot = rows * width;
            int next = tokens.scan(at, slot, width);
            if (next == TextWindow.INCOMPLETE) {
                break;
            }
            boolean isOrdinary = tokens.fields() == width && !tokens.isMalformed() && !endsInDelimiter;
            if ((isOrdinary || admits(slot, at, next)) && !(skipsEmptyRows && isEmpty(slot))) {
                starts[rows] = at;
                ends[rows++] = next;
            }
            at = next;
        }
        window.moveTo(at);
        return rows;
    }

    private boolean isEmpty(int slot) {
        for (int field = slot; field < slot + layout.columns(); field++) {
            if (tokens.starts[field] != tokens.ends[field] || tokens.quoting[field] != Tokenizer.UNQUOTED) {
                return false;
            }
        }
        return true;
    }

    /** Judges a record that is out of the ordinary. */
    private boolean admits(int slot, int from, int to) throws IOException {
        int fields = tokens.fields();
        int last = slot + width - 1;
        if (tokens.isBlank(slot)) {
            return false;
        }
        if (!tokens.isMalformed()
                && (fields == layout.columns() || (fields == width && tokens.starts[last] == tokens.ends[last]))) {
            return true;
        }
        String reason = tokens.isMalformed()
                ? "the quote that opens column " + (fields + 1) + " is not closed at the end of a field. Close it, and"
                        + " double any quote inside it."
                : "the record has " + fields + (fields == 1 ? " field" : " fields") + " separated by "
                        + layout.dialect()
                        + ", but the table has " + layout.columns() + ", so column "
                        + (Math.min(fields, layout.columns()) + 1)
                        + (fields < layout.columns() ? " is missing." : " is one too many.")
                        + " Correct the record, or see --delimiter, --skip-lines and --max-bad-records.";
        log.rejected(
                window.validUntil(from, to) < to ? window.badlyEncoded(from, to) : window.badRecord(from, to, reason));
        return false;
    }

    private int rejectBadlyEncoded(int rows) throws IOException {
        int kept = 0;
        for (int row = 0; row < rows; row++) {
            if (window.validUntil(starts[row], ends[row]) < ends[row]) {
                log.rejected(window.badlyEncoded(starts[row], ends[row]));
            } else {
                System.arraycopy(tokens.starts, row * width, tokens.starts, kept * width, width);
                System.arraycopy(tokens.ends, row * width, tokens.ends, kept * width, width);
                System.arraycopy(tokens.quoting, row * width, tokens.quoting, kept * width, width);
                starts[kept] = starts[row];
                ends[kept++] = ends[row];
            }
        }
        return kept;
    }
}
