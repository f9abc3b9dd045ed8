package io.millrace.formats;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.NestedColumn;
import io.millrace.columnar.batch.WideColumn;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.expr.Projection;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Which types can stand for others without loss, and the change of values that this takes. */
public final class Widening {
    private Widening() {}

    /** As {@code equals}, whose first call on a record costs a cold JVM tens of milliseconds. */
    static boolean isSame(DataType a, DataType b) {
        return a.isNested()
                ? a.equals(b)
                : a.kind() == b.kind() && a.precision() == b.precision() && a.scale() == b.scale();
    }

    /** The narrowest type that holds every value of both, if there is one. Struct fields are matched by name. */
    public static @Nullable DataType commonType(DataType a, DataType b) {
        if (isSame(a, b) || b.kind() == DataType.Kind.NULL) {
            return a;
        }
        if (a.kind() == DataType.Kind.NULL) {
            return b;
        }
        if (a.isNested() && a.kind() == b.kind()) {
            return commonNested(a, b);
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
            return a.wholeDigits() > b.wholeDigits() ? a : b;
        }
        int scale = Math.max(a.scale(), b.scale());
        int precision = Math.max(a.wholeDigits(), b.wholeDigits()) + scale;
        return precision <= DataType.MAX_PRECISION ? DataType.decimal(precision, scale) : null;
    }

    /**
     * Whether stored values can be read as a declared type, which is theirs or wider. A struct's fields that are not
     * declared do not matter.
     */
    public static boolean canRead(DataType stored, DataType declared) {
        if (declared.isNested() && stored.kind() == declared.kind()) {
            for (int child = 0; child < declared.children().size(); child++) {
                int source = counterpart(declared, child, stored);
                if (source >= 0
                        && !canRead(
                                stored.children().get(source).type(),
                                declared.children().get(child).type())) {
                    return false;
                }
            }
            return true;
        }
        // Parquet's writers often leave out what tells these apart.
        if ((stored.isBytes() && declared.isBytes()) || (stored.isTimestamp() && declared.isTimestamp())) {
            return true;
        }
        DataType common = commonType(stored, declared);
        return common == null
                ? stored.kind() == DataType.Kind.DATE && declared.isTimestamp()
                : isSame(common, declared);
    }

    private static @Nullable DataType commonNested(DataType a, DataType b) {
        if (!hasSameNames(a, b) && (hasLookalikes(a) || hasLookalikes(b))) {
            return null;
        }
        List<Field> merged = new ArrayList<>(a.children());
        for (int child = 0; child < b.children().size(); child++) {
            Field field = b.children().get(child);
            int match = counterpart(b, child, a);
            if (match < 0) {
                merged.add(field);
                continue;
            }
            DataType common = commonType(merged.get(match).type(), field.type());
            if (common == null) {
                return null;
            }
            merged.set(match, new Field(merged.get(match).name(), common));
        }
        return DataType.nested(a.kind(), merged);
    }

    private static boolean hasSameNames(DataType a, DataType b) {
        return a.childNames().equals(b.childNames());
    }

    /** Whether some fields differ only in case, so that names cannot tell which of another struct's they are. */
    private static boolean hasLookalikes(DataType type) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        names.addAll(type.childNames());
        return names.size() < type.children().size();
    }

    /** The child of {@code other} that stands for one of a type's children, or a negative number. */
    public static int counterpart(DataType type, int child, DataType other) {
        String name = type.children().get(child).name();
        List<Field> candidates = other.children();
        if (type.kind() != DataType.Kind.STRUCT
                || (child < candidates.size() && candidates.get(child).name().equals(name))) {
            return child;
        }
        for (int candidate = 0; candidate < candidates.size(); candidate++) {
            if (candidates.get(candidate).name().equalsIgnoreCase(name)) {
                return candidate;
            }
        }
        return -1;
    }

    /** Values of type {@code from} as values of a common type {@code to}. */
    public static Column apply(Column column, DataType from, DataType to) {
        if (from.kind() == DataType.Kind.NULL) {
            return Columns.allNull(to, column.size());
        }
        if (column instanceof NestedColumn nested) {
            return applyToChildren(nested, from, to);
        }
        if (from.kind() == DataType.Kind.DATE && to.isTimestamp()) {
            Expr midnight = Expressions.cast(new Expr.ColumnRef(0, "date", from), to);
            return Projection.evaluate(midnight, column);
        }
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
        }
        return scaled;
    }

    private static Column applyToChildren(NestedColumn column, DataType from, DataType to) {
        List<Column> children = new ArrayList<>();
        for (int child = 0; child < to.children().size(); child++) {
            DataType type = to.children().get(child).type();
            int source = counterpart(to, child, from);
            if (source < 0) {
                children.add(Columns.allNull(type, column.offsets()[column.size()]));
            } else {
                DataType sourceType = from.children().get(source).type();
                children.add(apply(column.children().get(source), sourceType, type));
            }
        }
        return new NestedColumn(column.size(), column.offsets(), children, column.nulls());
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
}
