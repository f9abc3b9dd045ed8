package io.millrace.columnar.expr;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.columnar.batch.Bytes;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Columns;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds a string or binary column row by row. */
final class TextBuilder {
    private final int[] offsets;
    private byte[] bytes;
    private int length;
    private int rows;

    TextBuilder(int size) {
        offsets = new int[size + 1];
        bytes = new byte[Columns.checkLength(8L * size + 16)];
    }

    /** Makes room, or refuses at once what no column can hold. */
    void reserve(long extra) {
        if (extra > bytes.length - length) {
            int needed = Columns.checkLength(length + extra);
            bytes = Arrays.copyOf(bytes, Math.max(needed, (int) Math.min(2L * bytes.length, 1 << 30)));
        }
    }

    void append(char ascii) {
        reserve(1);
        bytes[length++] = (byte) ascii;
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

    /** Appends the digits of a number without its sign, with leading zeros up to a width. */
    void appendDigits(long value, int width) {
        // Counting on the negative side serves Long.MIN_VALUE too.
        long rest = value > 0 ? -value : value;
        int digits = Math.max(1, Math.min(width, 19));
        while (digits < 19 && rest <= -Decimals.powerOfTen(digits)) {
            digits++;
        }
        digits = Math.max(digits, width);
        reserve(digits);
        int at = length + digits - 1;
        for (; at > length; at -= 2) {
            long quotient = rest / 100;
            int pair = (int) (quotient * 100 - rest);
            bytes[at] = (byte) ('0' + pair % 10);
            bytes[at - 1] = (byte) ('0' + pair / 10);
            rest = quotient;
        }
        if (at == length) {
            bytes[at] = (byte) ('0' - rest);
        }
        length += digits;
    }

    void endRow() {
        offsets[++rows] = length;
    }

    BytesColumn build(boolean @Nullable [] nulls) {
        return new BytesColumn(rows, bytes, offsets, nulls);
    }
}
