package io.millrace.formats.parquet.read;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.WideColumn;
import io.millrace.columnar.type.DataType;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Which types can stand for others without loss, and the change of values that this takes. */
final class Widening {
    private Widening() {}

    /** As {@code equals}, whose first call on a record costs a cold JVM tens of milliseconds. */
    static boolean isSame(DataType a, DataType b) {
        return a.isNested()
                ? a.equals(b)
                : a.kind() == b.kind() && a.precision() == b.precision() && a.scale() == b.scale();
    }

    /** The narrowest type that holds every value of both, if there is one. */
    static @Nullable DataType commonType(DataType a, DataType b) {
        if (isSame(a, b) || b.kind() == DataType.Kind.NULL) {
            return a;
        }
        if (a.kind() == DataType.Kind.NULL) {
            return b;
        }
        if (a.isBytes() && b.isBytes()) {
            return DataType.BINARY;
        }
        if (!a.isNumeric() || !b.isNumeric()) {
            return null;
        }
        if (a.isFloating() || b.isFloating()) {
            return fitsDouble(a) && fitsDouble(b) ? DataType.DOUBLE : null;
        }
        if (a.isIntegral() && b.isIntegral()) {
            return wholeDigits(a) > wholeDigits(b) ? a : b;
        }
        int scale = Math.max(a.scale(), b.scale());
        int precision = Math.max(wholeDigits(a), wholeDigits(b)) + scale;
        return precision <= DataType.MAX_PRECISION ? DataType.decimal(precision, scale) : null;
    }

    /** Values of type {@code from} as values of a common type {@code to}. */
    static Column apply(Column column, DataType from, DataType to) {
        if (from.isIntegral() && to.isFloating()) {
            long[] integers = ((LongColumn) column).values();
            long[] doubles = new long[column.size()];
            for (int row = 0; row < doubles.length; row++) {
                doubles[row] = Double.doubleToRawLongBits((double) integers[row]);
            }
            return new LongColumn(doubles.length, doubles, column.nulls());
        }
        Column scaled = column;
        for (int digits = to.scale() - from.scale(); digits > 0; digits -= DataType.MAX_LONG_PRECISION) {
            long factor = BigInteger.TEN
                    .pow(Math.min(digits, DataType.MAX_LONG_PRECISION))
                    .longValueExact();
            scaled = multiply(WideColumn.widen(scaled), factor);
            MalformedException.check(to.isWide() || scaled instanceof LongColumn, "a decimal has too many digits");
        }
        return scaled;
    }

    private static Column multiply(WideColumn column, long factor) {
        long[] high = new long[column.size()];
        long[] low = new long[column.size()];
        for (int row = 0; row < low.length; row++) {
            long lowWord = column.low()[row];
            long carry = Math.multiplyHigh(lowWord, factor) + ((lowWord >> 63) & factor);
            high[row] = column.high()[row] * factor + carry;
            low[row] = lowWord * factor;
        }
        return new WideColumn(low.length, high, low, column.nulls()).narrowed();
    }

    private static boolean fitsDouble(DataType type) {
        return !type.isDecimal() && type.kind() != DataType.Kind.BIGINT;
    }

    private static int wholeDigits(DataType type) {
        return switch (type.kind()) {
            case TINYINT -> 3;
            case SMALLINT -> 5;
            case INT -> 10;
            case BIGINT -> 19;
            default -> type.precision() - type.scale();
        };
    }
}
