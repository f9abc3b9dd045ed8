package io.millrace.columnar.hash;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.WideColumn;
import io.millrace.columnar.type.DataType;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Rewrites key columns as parts, so that two keys are equal in SQL exactly when their parts are equal bit for bit. */
final class KeyParts {
    private KeyParts() {}

    /** Whether each part holds bytes or longs. A wide decimal is two parts. */
    static List<DataType> types(List<DataType> keyTypes) {
        List<DataType> parts = new ArrayList<>();
        for (DataType type : keyTypes) {
            if (type.isNested()) {
                throw new MillraceException(
                        ErrorCode.UNSUPPORTED, "A value of type " + type + " cannot be a key. Use a flat column.");
            }
            parts.add(type.isBytes() ? DataType.BINARY : DataType.BIGINT);
            if (type.isWide()) {
                parts.add(DataType.BIGINT);
            }
        }
        return parts;
    }

    static List<Column> split(List<DataType> keyTypes, List<Column> keys) {
        List<Column> parts = new ArrayList<>(keys.size());
        for (int key = 0; key < keys.size(); key++) {
            DataType type = keyTypes.get(key);
            Column column = keys.get(key);
            if (type.isWide()) {
                WideColumn wide = WideColumn.widen(column);
                parts.add(new LongColumn(wide.size(), wide.high(), wide.nulls()));
                parts.add(new LongColumn(wide.size(), wide.low(), wide.nulls()));
            } else {
                parts.add(type.isFloating() ? canonical((LongColumn) column) : column);
            }
        }
        return parts;
    }

    /** The reverse of {@link #split}. */
    static List<Column> join(List<DataType> keyTypes, List<Column> parts) {
        List<Column> keys = new ArrayList<>(keyTypes.size());
        Iterator<Column> remaining = parts.iterator();
        for (DataType type : keyTypes) {
            Column part = remaining.next();
            if (type.isWide()) {
                long[] low = ((LongColumn) remaining.next()).values();
                part = new WideColumn(part.size(), ((LongColumn) part).values(), low, part.nulls()).narrowed();
            }
            keys.add(part);
        }
        return keys;
    }

    /** Adding zero turns -0.0 into 0.0, and {@code doubleToLongBits} gives every NaN the same bits. */
    private static LongColumn canonical(LongColumn doubles) {
        long[] bits = new long[doubles.size()];
        for (int row = 0; row < bits.length; row++) {
            bits[row] = Double.doubleToLongBits(doubles.doubleAt(row) + 0.0);
        }
        return new LongColumn(bits.length, bits, doubles.nulls());
    }
}
