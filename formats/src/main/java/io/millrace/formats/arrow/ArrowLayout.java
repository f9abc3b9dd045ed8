package io.millrace.formats.arrow;

import io.millrace.columnar.batch.Bytes;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.DictionaryColumn;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.WideColumn;
import io.millrace.columnar.type.DataType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Puts a column into an array as Arrow lays it out. */
final class ArrowLayout {
    /** Values are moved in whole words, so a put may overwrite this much after its end. */
    static final int SLACK_BYTES = 24;

    private ArrowLayout() {}

    /** Sets the bits of the true flags, from {@code firstBit} on in a cleared bitmap, and returns their number. */
    static int putBits(boolean[] flags, int size, byte[] out, int at, int firstBit) {
        int count = 0;
        int row = 0;
        for (; row < size && ((firstBit + row) & 7) != 0; row++) {
            count += putBit(flags[row], out, at, firstBit + row);
        }
        for (; row <= size - Byte.SIZE; row += Byte.SIZE) {
            int bits = (flags[row] ? 1 : 0)
                    | (flags[row + 1] ? 1 : 0) << 1
                    | (flags[row + 2] ? 1 : 0) << 2
                    | (flags[row + 3] ? 1 : 0) << 3
                    | (flags[row + 4] ? 1 : 0) << 4
                    | (flags[row + 5] ? 1 : 0) << 5
                    | (flags[row + 6] ? 1 : 0) << 6
                    | (flags[row + 7] ? 1 : 0) << 7;
            out[at + ((firstBit + row) >> 3)] = (byte) bits;
            count += Integer.bitCount(bits);
        }
        for (; row < size; row++) {
            count += putBit(flags[row], out, at, firstBit + row);
        }
        return count;
    }

    private static int putBit(boolean flag, byte[] out, int at, int bit) {
        int value = flag ? 1 : 0;
        out[at + (bit >> 3)] |= (byte) (value << (bit & 7));
        return value;
    }

    static void invertBits(byte[] out, int at, int count) {
        int end = at + count / Byte.SIZE;
        for (int i = at; i < end; i++) {
            out[i] = (byte) ~out[i];
        }
        out[end] ^= (byte) ((1 << count % Byte.SIZE) - 1);
    }

    /** From {@code firstBit} on in a cleared bitmap. */
    static void putBooleans(LongColumn column, byte[] out, int at, int firstBit) {
        long[] values = column.values();
        for (int row = 0; row < column.size(); row++) {
            putBit((values[row] & 1) != 0, out, at, firstBit + row);
        }
    }

    /** Puts where each value ends if the first begins at {@code start}, and returns where the last one does. */
    static long putEnds(int[] offsets, int size, long start, byte[] out, int at) {
        int shift = (int) start - offsets[0];
        for (int row = 0; row < size; row++) {
            Bytes.putInt(out, at + 4 * row, offsets[row + 1] + shift);
        }
        return start + offsets[size] - offsets[0];
    }

    /** A null row has a code too, but takes no bytes. */
    static long putEnds(DictionaryColumn column, long start, byte[] out, int at) {
        int[] codes = column.codes();
        int[] offsets = column.dictionary().offsets();
        boolean[] nulls = column.nulls();
        long end = start;
        for (int row = 0, size = column.size(); row < size; row++) {
            if (nulls == null || !nulls[row]) {
                end += offsets[codes[row] + 1] - offsets[codes[row]];
            }
            Bytes.putInt(out, at + 4 * row, (int) end);
        }
        return end;
    }

    /** Returns the position after them. */
    static int putBytes(BytesColumn column, byte[] out, int at) {
        int[] offsets = column.offsets();
        int length = offsets[column.size()] - offsets[0];
        System.arraycopy(column.bytes(), offsets[0], out, at, length);
        return at + length;
    }

    /** Returns the position after them. */
    static int putBytes(DictionaryColumn column, byte[] out, int at) {
        boolean isShort =
                column.dictionary().size() <= column.size() / 4 && longest(column.dictionary()) <= SLACK_BYTES;
        return isShort && column.nulls() == null ? putShortEntries(column, out, at) : putEntries(column, out, at);
    }

    private static int longest(BytesColumn dictionary) {
        int longest = 0;
        for (int entry = 0; entry < dictionary.size(); entry++) {
            longest = Math.max(longest, dictionary.length(entry));
        }
        return longest;
    }

    /** Moves the same number of bytes for each row, since the processor cannot predict a branch on their lengths. */
    private static int putShortEntries(DictionaryColumn column, byte[] out, int at) {
        int[] codes = column.codes();
        BytesColumn dictionary = column.dictionary();
        int[] offsets = dictionary.offsets();
        int first = offsets[0];
        byte[] entries = Arrays.copyOfRange(dictionary.bytes(), first, offsets[dictionary.size()] + SLACK_BYTES);
        int end = at;
        for (int row = 0, size = column.size(); row < size; row++) {
            int start = offsets[codes[row]];
            Bytes.putLong(out, end, Bytes.getLong(entries, start - first));
            Bytes.putLong(out, end + 8, Bytes.getLong(entries, start - first + 8));
            Bytes.putLong(out, end + 16, Bytes.getLong(entries, start - first + 16));
            end += offsets[codes[row] + 1] - start;
        }
        return end;
    }

    private static int putEntries(DictionaryColumn column, byte[] out, int at) {
        int[] codes = column.codes();
        int[] offsets = column.dictionary().offsets();
        byte[] entries = column.dictionary().bytes();
        boolean[] nulls = column.nulls();
        int end = at;
        for (int row = 0, size = column.size(); row < size; row++) {
            if (nulls == null || !nulls[row]) {
                int start = offsets[codes[row]];
                int length = offsets[codes[row] + 1] - start;
                Bytes.append(entries, start, out, end, length);
                end += length;
            }
        }
        return end;
    }

    /** A null row gets zeros, whatever the column has in its place. */
    static void putNumbers(DataType type, Column column, byte[] out, int at) {
        int width = SchemaEncoder.width(type);
        if (column instanceof WideColumn wide) {
            putWide(wide, out, at);
        } else if (type.isDecimal()) {
            putWidened((LongColumn) column, out, at);
        } else if (type.kind() == DataType.Kind.FLOAT) {
            putFloats((LongColumn) column, out, at);
        } else if (width == Long.BYTES && column.nulls() == null) {
            ByteBuffer.wrap(out, at, width * column.size())
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .asLongBuffer()
                    .put(((LongColumn) column).values(), 0, column.size());
        } else {
            putLowBytes((LongColumn) column, width, out, at);
        }
    }

    private static void putWide(WideColumn column, byte[] out, int at) {
        long[] high = column.high();
        long[] low = column.low();
        boolean[] nulls = column.nulls();
        for (int row = 0, size = column.size(); row < size; row++) {
            boolean isNull = nulls != null && nulls[row];
            Bytes.putLong(out, at + 16 * row, isNull ? 0 : low[row]);
            Bytes.putLong(out, at + 16 * row + 8, isNull ? 0 : high[row]);
        }
    }

    private static void putWidened(LongColumn column, byte[] out, int at) {
        long[] values = column.values();
        boolean[] nulls = column.nulls();
        for (int row = 0, size = column.size(); row < size; row++) {
            long value = nulls != null && nulls[row] ? 0 : values[row];
            Bytes.putLong(out, at + 16 * row, value);
            Bytes.putLong(out, at + 16 * row + 8, value >> 63);
        }
    }

    private static void putFloats(LongColumn column, byte[] out, int at) {
        for (int row = 0, size = column.size(); row < size; row++) {
            Bytes.putInt(
                    out, at + 4 * row, column.isNull(row) ? 0 : Float.floatToRawIntBits((float) column.doubleAt(row)));
        }
    }

    /** Each word overwrites the surplus high bytes of the one before. */
    private static void putLowBytes(LongColumn column, int width, byte[] out, int at) {
        long[] values = column.values();
        boolean[] nulls = column.nulls();
        for (int row = 0, size = column.size(); row < size; row++) {
            Bytes.putLong(out, at + width * row, nulls != null && nulls[row] ? 0 : values[row]);
        }
    }
}
