package io.millrace.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The text of one field without the spaces around it, and the words that it may be. Reused from field to field. */
final class Cell {
    private static final List<String> NULL_WORDS = List.of("\\n", "na", "n/a", "#n/a", "null");

    byte[] bytes = {};
    int from;
    int to;
    boolean quoted;

    Cell set(byte[] text, int start, int end) {
        bytes = text;
        from = start;
        to = end;
        while (from < to && (text[from] == ' ' || text[from] == '\t')) {
            from++;
        }
        while (from < to && (text[to - 1] == ' ' || text[to - 1] == '\t')) {
            to--;
        }
        return this;
    }

    Cell set(Records records, int slot) {
        quoted = records.tokens.quoting[slot] != Tokenizer.UNQUOTED;
        return set(records.window.bytes(), records.tokens.starts[slot], records.tokens.ends[slot]);
    }

    boolean isEmpty() {
        return from == to;
    }

    /** Whether this stands for null among values that are not strings: the user's mark, or else the usual ones. */
    boolean isNullMark(byte @Nullable [] mark) {
        if (mark != null) {
            return Arrays.equals(bytes, from, to, mark, 0, mark.length);
        }
        if (to - from <= 4) {
            for (String word : NULL_WORDS) {
                if (is(word)) {
                    return true;
                }
            }
        }
        return false;
    }

    boolean isNull(ColumnFormat format, byte @Nullable [] mark) {
        return (isEmpty() && (!quoted || format.quotesNulls())) || isNullMark(mark);
    }

    boolean isBoolean() {
        return is("true") || is("false");
    }

    /** Compares with a lower-case ASCII word, ignoring case. */
    boolean is(String word) {
        return to - from == word.length() && hasAt(from, word);
    }

    boolean hasAt(int at, String word) {
        if (at + word.length() > to) {
            return false;
        }
        for (int i = 0; i < word.length(); i++) {
            int letter = bytes[at + i] & 0xFF;
            if ((letter >= 'A' && letter <= 'Z' ? letter + ('a' - 'A') : letter) != word.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    /** The byte at an index, or 0 past the end. */
    int peek(int at) {
        return at < to ? bytes[at] : 0;
    }

    boolean isDigit(int at) {
        return at < to && bytes[at] >= '0' && bytes[at] <= '9';
    }

    @Override
    public String toString() {
        return new String(bytes, from, to - from, UTF_8);
    }
}
