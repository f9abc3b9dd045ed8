package io.millrace.columnar.expr;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.columnar.batch.Bytes;
import io.millrace.columnar.batch.Utf8Check;
import java.util.Locale;

/** Changes the case of UTF-8 as {@link String} does, but without decoding it, by remembering each character's result. */
final class CaseTable {
    static final CaseTable UPPER = new CaseTable(true);
    static final CaseTable LOWER = new CaseTable(false);

    private static final int MOST_BYTES = 3;
    private static final int NOT_SIMPLE = -1;

    /** Its lower case depends on its place in a word. */
    private static final char CAPITAL_SIGMA = 'Σ';

    /** Four bits for each value of a first byte's upper half: the length of its character. */
    private static final long LENGTHS = 0x4322_0000_1111_1111L;

    private final boolean upper;

    /**
     * By character: the result's bytes, and above them their count. Zero until first needed. Threads may race to fill an
     * entry, since they write the same number.
     */
    private final int[] results = new int[Character.MAX_VALUE + 1];

    private CaseTable(boolean upper) {
        this.upper = upper;
    }

    void write(Text text, int row, TextBuilder out) {
        int from = text.start(row);
        int to = text.end(row);
        if (Utf8Check.isAscii(text.bytes, from, to)) {
            out.appendFlippingCase(text.bytes, from, to, upper ? 'a' : 'A');
        } else if (!Utf8Check.isValid(text.bytes, from, to) || !writeSimple(text.bytes, from, to, out)) {
            out.cancelRow();
            out.append(changed(text.string(row)));
        }
    }

    /** False at a character that the table cannot hold. */
    private boolean writeSimple(byte[] bytes, int from, int to, TextBuilder out) {
        for (int at = from; at < to; ) {
            int word = at <= bytes.length - Integer.BYTES
                    ? Bytes.getInt(bytes, at)
                    : (int) Bytes.shortWord(bytes, at, bytes.length - at);
            int length = (int) (LENGTHS >>> ((word & 0xF0) >> 2)) & 0xF;
            // The first byte has 7, 5, 4 or 3 bits of the character, after a zero. Each other has 6.
            int bits =
                    (word & (0xFF >> length)) << 18 | (word & 0x3F00) << 4 | (word >> 10 & 0xFC0) | (word >> 24 & 0x3F);
            int character = bits >> (24 - 6 * length);
            if (length <= MOST_BYTES) {
                int result = results[character] == 0 ? learn((char) character) : results[character];
                if (result == NOT_SIMPLE) {
                    return false;
                }
                out.appendWord(result, result >>> 24);
            } else if (character == (upper ? Character.toUpperCase(character) : Character.toLowerCase(character))) {
                out.appendWord(word, length);
            } else {
                return false;
            }
            at += length;
        }
        return true;
    }

    private int learn(char character) {
        byte[] result = changed(String.valueOf(character)).getBytes(UTF_8);
        results[character] = result.length > MOST_BYTES || (!upper && character == CAPITAL_SIGMA)
                ? NOT_SIMPLE
                : (int) Bytes.shortWord(result, 0, result.length) | result.length << 24;
        return results[character];
    }

    private String changed(String text) {
        return upper ? text.toUpperCase(Locale.ROOT) : text.toLowerCase(Locale.ROOT);
    }
}
