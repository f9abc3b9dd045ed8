package io.millrace.formats.arrow;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.WideColumn;
import io.millrace.columnar.type.DataType;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.HalfFloats;
import io.millrace.formats.MalformedException;
import io.millrace.formats.arrow.StoredField.Layout;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Arrow's values of fixed width as our columns. */
final class Numbers {
    private Numbers() {}

    static Column decode(StoredField field, ByteBuffer bytes, int size, boolean @Nullable [] nulls) {
        if (field.layout() == Layout.DECIMAL) {
            return decimals(field, bytes, size, nulls);
        }
        int width = field.width();
        long[] values = signed(bytes, width, size);
        if (field.layout() == Layout.UNSIGNED) {
            if (width == Long.BYTES) {
                return new WideColumn(size, new long[size], values, nulls).narrowed();
            }
            long mask = (1L << (8 * width)) - 1;
            for (int row = 0; row < size; row++) {
                values[row] &= mask;
            }
        } else if (field.layout() == Layout.FLOATING) {
            for (int row = 0; row < size; row++) {
                int bits = (int) values[row];
                values[row] = Double.doubleToRawLongBits(
                        width == 2 ? HalfFloats.toFloat((short) bits) : Float.intBitsToFloat(bits));
            }
        } else if (field.layout() == Layout.TIME) {
            changeUnit(field, values, nulls);
        }
        return new LongColumn(size, values, nulls);
    }

    static long[] signed(ByteBuffer bytes, int width, int size) {
        long[] values = new long[size];
        if (width == Long.BYTES) {
            bytes.asLongBuffer().get(values);
            return values;
        }
        for (int row = 0; row < size; row++) {
            values[row] = width == 4 ? bytes.getInt(4 * row) : width == 2 ? bytes.getShort(2 * row) : bytes.get(row);
        }
        return values;
    }

    private static Column decimals(StoredField field, ByteBuffer bytes, int size, boolean @Nullable [] nulls) {
        long[] high = new long[size];
        long[] low = new long[size];
        for (int row = 0; row < size; row++) {
            low[row] = bytes.getLong(field.width() * row);
            high[row] = bytes.getLong(field.width() * row + 8);
        }
        Column column = new WideColumn(size, high, low, nulls).narrowed();
        MalformedException.check(
                field.type().isWide() || column instanceof LongColumn, "a decimal has too many digits");
        return column;
    }

    private static void changeUnit(StoredField field, long[] values, boolean @Nullable [] nulls) {
        long wantedNanos = field.type().kind() == DataType.Kind.DATE ? SchemaDecoder.NANOS_PER_DAY : 1000;
        long divisor = wantedNanos / field.parameter();
        long factor = field.parameter() / wantedNanos;
        for (int row = 0; divisor != 1 && row < values.length; row++) {
            if (divisor > 1) {
                values[row] = Math.floorDiv(values[row], divisor);
            } else if (values[row] <= Long.MAX_VALUE / factor && values[row] >= Long.MIN_VALUE / factor) {
                values[row] *= factor;
            } else if (nulls == null || !nulls[row]) {
                throw new MillraceException(
                        ErrorCode.ARITHMETIC_OVERFLOW,
                        "Column \"" + field.name() + "\" holds the timestamp " + values[row]
                                + ", which is beyond the range of microseconds. Correct it or leave the column out.");
            }
        }
    }
}
