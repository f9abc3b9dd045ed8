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
    private static final int MOST_FIRST_BYTES = 2048;
    private static final int EIGHT_DIGITS = 100_000_000;

    private static final long ZEROS = '0' * Words.ONES;
    private static final int[] FOUR_DIGITS = new int[10_000];

    static {
        for (int value = 1; value < FOUR_DIGITS.length; value++) {
            FOUR_DIGITS[value] = (FOUR_DIGITS[value / 10] >>> Byte.SIZE) | ((value % 10) << 24);
        }
    }

    private final int[] offsets;
    private byte[] bytes;
    private int length;
    private int rows;

    TextBuilder(int size) {
        offsets = new int[size + 1];
        bytes = new byte[(int) Math.min(12L * size + 16, MOST_FIRST_BYTES)];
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

    private void appendFewDigits(int value, int width) {
        long digits = eightDigits(value);
        int zeros = Long.numberOfTrailingZeros(digits | (1L << (Long.SIZE - Byte.SIZE * width))) >>> 3;
        appendWord((digits + ZEROS) >>> (Byte.SIZE * zeros), Long.BYTES - zeros);
    }

    /** Appends a date or a time of day: a first field of two or four digits, and two of two digits. */
    void appendFields(int first, int firstWidth, char separator, int second, int third) {
        long digits = eightDigits(first * 10_000 + second * 100 + third) + ZEROS;
        appendWord((digits & 0xFFFF_FFFFL) >>> (Byte.SIZE * (4 - firstWidth)), firstWidth);
        appendWord(separator * 0x1000001L | ((digits >>> 24) & 0xFFFF00) | (digits >>> 48 << 32), 6);
    }

    /** A digit in each byte, the first lowest. */
    private static long eightDigits(int value) {
        int leading = value / 10_000;
        return FOUR_DIGITS[leading] | ((long) FOUR_DIGITS[value - leading * 10_000] << Integer.SIZE);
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
