package io.millrace.columnar.expr;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.WideColumn;
import io.millrace.columnar.type.DataType;
import java.util.List;

/** Range checks and division for unscaled decimals of up to 128 bits. */
public final class Decimals {
    private static final long[] POWER_HIGH = new long[DataType.MAX_PRECISION + 1];
    private static final long[] POWER_LOW = new long[DataType.MAX_PRECISION + 1];

    static {
        Int128 power = new Int128();
        power.set(1);
        for (int exponent = 0; exponent <= DataType.MAX_PRECISION; exponent++) {
            POWER_HIGH[exponent] = power.high;
            POWER_LOW[exponent] = power.low;
            power.multiply(10);
        }
    }

    /** Leaves the result of one row in the register; false if it overflows. */
    @FunctionalInterface
    interface RowFunction {
        boolean compute(int row, Int128 value);
    }

    private Decimals() {}

    /** Whether a two's complement number has at most so many decimal digits. */
    public static boolean fits(long high, long low, int precision) {
        long sign = high >> 63;
        long sizeHigh = Int128.highNegatedIf(sign, high, low);
        long sizeLow = Int128.negatedIf(sign, low);
        return sizeHigh == POWER_HIGH[precision]
                ? Long.compareUnsigned(sizeLow, POWER_LOW[precision]) < 0
                : Long.compareUnsigned(sizeHigh, POWER_HIGH[precision]) < 0;
    }

    /**
     * Divides each decimal by a whole number, rounding half away from zero. Nulls stay null, whatever their divisor.
     *
     * @throws MillraceException {@code ARITHMETIC_OVERFLOW} if the result type cannot hold a quotient
     */
    public static Column divide(Column dividends, DataType dividendType, long[] positiveDivisors, DataType resultType) {
        int size = dividends.size();
        List<Expr> names = List.of(
                new Expr.ColumnRef(0, "sum", dividendType),
                new Expr.ColumnRef(1, "count", TypeRules.asDecimal(DataType.BIGINT)));
        Column[] columns = {dividends, new LongColumn(size, positiveDivisors, null)};
        return new DecimalArithmetic()
                .apply(new Operands(new Expr.Call("/", names, resultType), columns, size, dividends.nulls()));
    }

    /** For exponents up to 18. */
    static long powerOfTen(int exponent) {
        return POWER_LOW[exponent];
    }

    /** Computes each row that is not null. If the first argument is a decimal or integer, the register starts with it. */
    static Column map(Operands in, RowFunction function) {
        int size = in.size();
        int precision = in.resultType().precision();
        boolean loads = !in.type(0).isBytes();
        long[] high = new long[size];
        long[] low = new long[size];
        Int128 value = new Int128();
        for (int row = 0; row < size; row++) {
            if (in.isNull(row)) {
                continue;
            }
            if (loads) {
                value.load(in.column(0), row);
            }
            if (function.compute(row, value) && fits(value.high, value.low, precision)) {
                high[row] = value.high;
                low[row] = value.low;
            } else if (!in.isNull(row)) {
                in.overflow(row);
            }
        }
        return new WideColumn(size, high, low, in.nulls()).narrowed();
    }
}
