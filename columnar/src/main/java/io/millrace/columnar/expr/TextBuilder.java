package io.millrace.columnar.expr;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Bytes;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.Words;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds a string or binary column row by row. */
final class TextBuilder {
    private static final int FIRST_BYTES = 1024;
    private static final int EIGHT_DIGITS = 100_000_000;

    private final int[] offsets;
    private byte[] bytes;
    private int length;
    private int rows;

    TextBuilder(int size) {
        offsets = new int[size + 1];
        bytes = new byte[FIRST_BYTES];
    }

    /** Makes room, or refuses at once what no column can hold. */
    void reserve(long extra) {
        if (extra > bytes.length - length) {
            grow(Columns.checkLength(length + extra));
        }
    }

    /** Expects the other rows to be like those so far, within limits, since a few long ones may have come first. */
    private void grow(int needed) {
        long expected = (long) needed * offsets.length / (rows + 1) * 9 / 8;
        long most = Math.max(2L * bytes.length, Math.min(64L * bytes.length, Batch.TARGET_BYTES));
        long wanted = Math.max(bytes.length * 3L / 2, Math.min(expected, most));
        bytes = Arrays.copyOf(bytes, Math.max(needed, (int) Math.min(wanted, 1 << 30)));
    }

    void append(char ascii) {
        reserve(1);
        bytes[length++] = (byte) ascii;
    }

    /** Appends a word's lowest bytes. */
    void appendWord(long word, int count) {
        reserve(Long.BYTES);
        Bytes.putLong(bytes, length, word);
        length += count;
    }

    void append(byte[] source, int from, int to) {
        reserve(to - from);
        Bytes.append(source, from, bytes, length, to - from);
        length += to - from;
    }

    /** Appends ASCII text, changing the case of the 26 letters from {@code firstLetter}. */
    void appendFlippingCase(byte[] source, int from, int to, char firstLetter) {
        reserve(to - from);
        for (int at = from; at < to; at++) {
            int letter = source[at] - firstLetter;
            int outside = (letter | (25 - letter)) >> 31;
            bytes[length++] = (byte) (source[at] ^ (0x20 & ~outside));
        }
    }

    void append(Text text, int row) {
        append(text.bytes, text.start(row), text.end(row));
    }

    void append(String text) {
        append(text.getBytes(UTF_8));
    }

    void append(byte[] source) {
        append(source, 0, source.length);
    }

    void appendSigned(long value, int width) {
        if (value < 0) {
            append('-');
        }
        appendDigits(value, width);
    }

    /** Appends the digits of a number without its sign, with leading zeros up to a width. */
    void appendDigits(long value, int width) {
        if (value > -EIGHT_DIGITS && value < EIGHT_DIGITS && width <= Long.BYTES) {
            appendFewDigits((int) Math.abs(value), Math.max(width, 1));
        } else {
            appendManyDigits(value, width);
        }
    }

    private void appendManyDigits(long value, int width) {
        long leading = Math.abs(value / EIGHT_DIGITS);
        if (leading < EIGHT_DIGITS && width <= 2 * Long.BYTES) {
            appendFewDigits((int) leading, Math.max(width - Long.BYTES, 1));
        } else {
            for (int zeros = width - 3 * Long.BYTES; zeros > 0; zeros--) {
                append('0');
            }
            appendFewDigits((int) (leading / EIGHT_DIGITS), Math.max(1, Math.min(width - 2 * Long.BYTES, Long.BYTES)));
            appendFewDigits((int) (leading % EIGHT_DIGITS), Long.BYTES);
        }
        appendFewDigits((int) Math.abs(value % EIGHT_DIGITS), Long.BYTES);
    }

    /** Halves the number three times over, in the lanes of one word, which leaves a digit in each byte. */
    private void appendFewDigits(int value, int width) {
        long fours = (value / 10_000) | ((long) (value % 10_000) << 32);
        long hundreds = ((fours * 10_486) >>> 20) & 0x0000007F0000007FL;
        long pairs = hundreds | ((fours - 100 * hundreds) << 16);
        long tens = ((pairs * 103) >>> 10) & 0x000F000F000F000FL;
        long digits = tens | ((pairs - 10 * tens) << 8);
        int zeros = Long.numberOfTrailingZeros(digits | (1L << (Long.SIZE - Byte.SIZE * width))) >>> 3;
        appendWord((digits + '0' * Words.ONES) >>> (Byte.SIZE * zeros), Long.BYTES - zeros);
    }

    /** Appends so many decimal places, less the zeros that end them, but at least one. */
    void appendFraction(long value, int places) {
        if (value == 0) {
            append('0');
            return;
        }
        appendDigits(value, places);
        int end = length;
        while (bytes[end - 1] == '0') {
            end--;
        }
        length = end;
    }

    /** Takes back what was appended to this row. */
    void cancelRow() {
        length = offsets[rows];
    }

    void endRow() {
        offsets[++rows] = length;
    }

    BytesColumn build(boolean @Nullable [] nulls) {
        return new BytesColumn(rows, bytes, offsets, nulls);
    }
}
