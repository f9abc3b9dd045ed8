package io.millrace.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.columnar.batch.Bytes;
import io.millrace.columnar.batch.Words;
import io.millrace.formats.text.TextWindow;
import java.util.Arrays;

/**
 * Finds the fields of records in a window, without changing or copying its bytes. How a record is read depends only on
 * the bytes from its start on, which is what lets a file be split.
 *
 * <p>Quoting follows RFC 4180, and a quote inside an unquoted field is text. A quoted field that is malformed by those
 * rules is still read if backslashes escape its quotes, as Spark writes them, or if it only starts with quoted words.
 */
final class Tokenizer {
    /** The ways in which a field is quoted. */
    static final byte UNQUOTED = 0;

    static final byte QUOTED = 1;
    static final byte DOUBLED_QUOTES = 2;
    static final byte BACKSLASHES = 3;

    private static final int INCOMPLETE = TextWindow.INCOMPLETE;
    private static final int MALFORMED = -2;
    private static final long QUOTES = Words.repeat('"');

    /** By slot: where each field's text lies, without its outer quotes. */
    final int[] starts;

    final int[] ends;
    final byte[] quoting;

    private final TextWindow window;
    private final byte[] delimiter;
    private final long delimiters;
    private final boolean padded;
    private int fields;
    private boolean malformed;
    private int quotedEnd;
    private byte quotedAs;

    Tokenizer(TextWindow window, Dialect dialect, int slots) {
        this.window = window;
        this.delimiter = dialect.delimiter().getBytes(UTF_8);
        this.delimiters = Words.repeat(delimiter[0]);
        this.padded = dialect.padded();
        this.starts = new int[slots];
        this.ends = new int[slots];
        this.quoting = new byte[slots];
    }

    /** The fields of the last record, or those before the malformed one. */
    int fields() {
        return fields;
    }

    /** Whether the last record has a quote that is not closed properly. It then ends with the line of that quote. */
    boolean isMalformed() {
        return malformed;
    }

    /**
     * Reads one record, and stores up to {@code room} of its fields from a slot on.
     *
     * @return where the next record starts, or {@link TextWindow#INCOMPLETE}
     */
    int scan(int from, int slot, int room) {
        byte[] bytes = window.bytes();
        byte separator = delimiter[0];
        int at = from;
        int count = 0;
        malformed = false;
        while (true) {
            while (padded && bytes[at] == ' ') {
                at++;
            }
            int start = at;
            int end;
            byte style = UNQUOTED;
            if (bytes[at] != '"') {
                at = unquotedEnd(bytes, at);
                end = at;
            } else {
                at = quotedField(bytes, start, from);
                if (at < 0) {
                    fields = count;
                    malformed = true;
                    return at == INCOMPLETE ? INCOMPLETE : window.afterLineEnd(Words.findLineEnd(bytes, start));
                }
                style = quotedAs;
                start += style == UNQUOTED ? 0 : 1;
                end = quotedEnd;
            }
            if (count < room) {
                starts[slot + count] = start;
                ends[slot + count] = end;
                quoting[slot + count] = style;
            }
            count++;
            if (bytes[at] != separator) {
                fields = count;
                return window.afterLineEnd(at);
            }
            at += delimiter.length;
        }
    }

    private int unquotedEnd(byte[] bytes, int from) {
        int at = Words.findOrLineEnd(bytes, from, delimiters);
        while (delimiter.length > 1 && !endsField(bytes, at)) {
            at = Words.findOrLineEnd(bytes, at + 1, delimiters);
        }
        return at;
    }

    boolean endsField(byte[] bytes, int at) {
        byte first = bytes[at];
        if (first != delimiter[0]) {
            return first == '\n' || first == '\r';
        }
        return delimiter.length == 1 || Arrays.equals(bytes, at, at + delimiter.length, delimiter, 0, delimiter.length);
    }

    /** The first quote from here on that is not one of a pair, or the window's limit. */
    int loneQuote(byte[] bytes, int from) {
        int limit = window.limit();
        int quote = Words.find(bytes, from, limit, QUOTES);
        quotedAs = QUOTED;
        while (quote < limit && bytes[quote + 1] == '"') {
            quotedAs = DOUBLED_QUOTES;
            quote = Words.find(bytes, quote + 2, limit, QUOTES);
        }
        return quote;
    }

    /** Returns the index of the delimiter or line end after a field that starts with a quote. */
    private int quotedField(byte[] bytes, int open, int recordStart) {
        int close = loneQuote(bytes, open + 1);
        int after = afterClosing(bytes, close, recordStart);
        return after == MALFORMED ? irregularField(bytes, open, close, recordStart) : after;
    }

    private int afterClosing(byte[] bytes, int close, int recordStart) {
        int limit = window.limit();
        if (close >= limit) {
            return window.isEnded() || limit - recordStart >= TextWindow.MAX_RECORD_BYTES ? MALFORMED : INCOMPLETE;
        }
        quotedEnd = close;
        int after = close + 1;
        while (bytes[after] == ' ' && !endsField(bytes, after)) {
            after++;
        }
        if (endsField(bytes, after)) {
            return after;
        }
        return after + delimiter.length > limit && !window.isEnded() ? INCOMPLETE : MALFORMED;
    }

    private int irregularField(byte[] bytes, int open, int loneQuote, int recordStart) {
        int close = open + 1;
        boolean escapesQuote = false;
        for (; close < window.limit() && bytes[close] != '"'; close++) {
            if (bytes[close] == '\\') {
                close++;
                escapesQuote |= bytes[close] == '"';
            }
        }
        if (escapesQuote) {
            quotedAs = BACKSLASHES;
            return afterClosing(bytes, close, recordStart);
        }
        int end = unquotedEnd(bytes, open);
        if (end == window.limit() && !window.isEnded()) {
            return INCOMPLETE;
        }
        quotedAs = UNQUOTED;
        quotedEnd = end;
        return loneQuote < end && bytes[end - 1] != '"' ? end : MALFORMED;
    }

    /** Copies a field's text without its escapes, and returns where it ends in the target. */
    int copy(int slot, byte[] target, int targetAt) {
        byte[] bytes = window.bytes();
        int end = ends[slot];
        if (quoting[slot] <= QUOTED) {
            Bytes.append(bytes, starts[slot], target, targetAt, end - starts[slot]);
            return targetAt + end - starts[slot];
        }
        byte escape = (byte) (quoting[slot] == BACKSLASHES ? '\\' : '"');
        int written = targetAt;
        int at = starts[slot];
        while (at < end) {
            boolean escapes = bytes[at] == escape && (bytes[at + 1] == '"' || bytes[at + 1] == escape);
            at += escapes ? 1 : 0;
            target[written++] = bytes[at++];
        }
        return written;
    }

    String text(int slot) {
        byte[] text = new byte[ends[slot] - starts[slot]];
        return new String(text, 0, copy(slot, text, 0), UTF_8);
    }

    /** Whether the last record, stored from this slot on, is a line with nothing but spaces. */
    boolean isBlank(int slot) {
        if (malformed || fields != 1 || quoting[slot] != UNQUOTED) {
            return false;
        }
        byte[] bytes = window.bytes();
        int at = starts[slot];
        while (at < ends[slot] && (bytes[at] == ' ' || bytes[at] == '\t')) {
            at++;
        }
        return at == ends[slot];
    }
}
