package io.millrace.formats.csv;

import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.type.DataType;
import java.util.Arrays;
import java.util.Objects;

/** Strings as they stand, and binary values from hexadecimal. Quotes keep an empty field or a null mark from being null. */
final class BytesParser extends ColumnParser {
    /** How Hive, MySQL and PostgreSQL write null. Unlike NA or NULL, it is nobody's name or code. */
    private static final byte[] DUMPED_NULL = {'\\', 'N'};

    private final boolean hexadecimal;
    private final byte[] nullMark;

    BytesParser(DataType type, Spellings spellings) {
        this.hexadecimal = type.equals(DataType.BINARY);
        this.nullMark = Objects.requireNonNullElse(spellings.nullBytes(), DUMPED_NULL);
    }

    @Override
    Column parse(Records records, int rows, int field, Misfits misfits) {
        Tokenizer tokens = records.tokens;
        int[] starts = tokens.starts;
        int[] ends = tokens.ends;
        int width = records.width;
        int mostBytes = 0;
        for (int row = 0; row < rows; row++) {
            mostBytes += ends[row * width + field] - starts[row * width + field];
        }
        byte[] bytes = records.window.bytes();
        byte[] text = new byte[mostBytes];
        int[] offsets = new int[rows + 1];
        boolean[] nulls = null;
        int end = 0;
        for (int row = 0; row < rows; row++) {
            int slot = row * width + field;
            int length = ends[slot] - starts[slot];
            if ((length == 0
                            || (length == nullMark.length
                                    && Arrays.equals(bytes, starts[slot], ends[slot], nullMark, 0, length)))
                    && tokens.quoting[slot] == Tokenizer.UNQUOTED) {
                nulls = withNull(nulls, rows, row);
            } else {
                end = tokens.copy(slot, text, end);
            }
            offsets[row + 1] = end;
        }
        BytesColumn column = new BytesColumn(rows, text, offsets, nulls);
        return hexadecimal ? decode(column, misfits) : column;
    }

    private static Column decode(BytesColumn digits, Misfits misfits) {
        byte[] text = digits.bytes();
        byte[] decoded = new byte[text.length / 2];
        int[] offsets = new int[digits.size() + 1];
        int end = 0;
        for (int row = 0; row < digits.size(); row++) {
            boolean fits = digits.length(row) % 2 == 0;
            for (int at = digits.offsets()[row]; fits && at < digits.offsets()[row + 1]; at += 2) {
                int value = Character.digit(text[at], 16) << 4 | Character.digit(text[at + 1], 16);
                decoded[end++] = (byte) value;
                fits = value >= 0;
            }
            if (!fits) {
                misfits.found(row);
            }
            offsets[row + 1] = end;
        }
        return new BytesColumn(digits.size(), decoded, offsets, digits.nulls());
    }
}
