package io.millrace.combiners;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.WideColumn;
import io.millrace.columnar.expr.Decimals;
import io.millrace.columnar.type.DataType;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The algebra of {@code sum} and {@code avg}. Exact totals are checked against their type only at the very end. */
final class Totals {
    private static final int SUM_EXTRA_DIGITS = 10;
    private static final int AVERAGE_EXTRA_DIGITS = 4;

    private final AggregateCall call;
    private final Operand argument;
    private final DataType type;
    private final List<Fold> folds = new ArrayList<>();

    Totals(AggregateCall call, Operand argument) {
        this.call = call;
        this.argument = argument;
        this.type = argument.type();
        boolean exact = type.isIntegral() || type.isDecimal();
        folds.add(new ColumnFold(exact ? ColumnFold.Operation.EXACT_SUM : ColumnFold.Operation.FLOATING_SUM, argument));
        if (type.isWide()) {
            folds.add(new ColumnFold(ColumnFold.Operation.CARRY_SUM, argument));
        }
    }

    Algebra sum() {
        if (type.isIntegral()) {
            return new Algebra(DataType.BIGINT, folds, states -> asLongs(states.get(0)));
        }
        if (type.isDecimal()) {
            DataType result = decimal(type.precision() + SUM_EXTRA_DIGITS, type.scale());
            return new Algebra(result, folds, states -> asDecimals(states, result));
        }
        return Algebra.ofFold(folds.get(0));
    }

    Algebra average() {
        int countIndex = folds.size();
        List<Fold> withCount = new ArrayList<>(folds);
        withCount.add(new CountFold(List.of(argument)));
        if (!type.isDecimal()) {
            return new Algebra(
                    DataType.DOUBLE, withCount, states -> divide(states.get(0), divisors(states.get(countIndex))));
        }
        DataType total = decimal(DataType.MAX_PRECISION, type.scale());
        DataType result = decimal(type.precision() + AVERAGE_EXTRA_DIGITS, type.scale() + AVERAGE_EXTRA_DIGITS);
        return new Algebra(
                result,
                withCount,
                states -> Decimals.divide(asDecimals(states, total), total, divisors(states.get(countIndex)), result));
    }

    private static DataType decimal(int precision, int scale) {
        return DataType.decimal(Math.min(precision, DataType.MAX_PRECISION), Math.min(scale, DataType.MAX_PRECISION));
    }

    private Column asLongs(Column totals) {
        Column narrowed = totals instanceof WideColumn wide ? wide.narrowed() : totals;
        if (narrowed instanceof WideColumn) {
            throw overflow(DataType.BIGINT, "decimal(38,0)");
        }
        return narrowed;
    }

    private Column asDecimals(List<Column> states, DataType result) {
        WideColumn totals = WideColumn.widen(states.get(0));
        WideColumn carries = type.isWide() ? WideColumn.widen(states.get(1)) : null;
        long[] high = totals.high().clone();
        for (int row = 0; row < totals.size(); row++) {
            boolean fits = true;
            if (carries != null) {
                // The two high words are added in 128 bits, and must come back to 64.
                long low = high[row] + carries.low()[row];
                long top = (high[row] >> 63) + carries.high()[row] + (Long.compareUnsigned(low, high[row]) < 0 ? 1 : 0);
                fits = top == low >> 63;
                high[row] = low;
            }
            if (!totals.isNull(row) && !(fits && Decimals.fits(high[row], totals.low()[row], result.precision()))) {
                throw overflow(result, "double");
            }
        }
        return new WideColumn(totals.size(), high, totals.low(), totals.nulls()).narrowed();
    }

    /** A group that counted nothing has a null total, so any divisor serves. */
    private static long[] divisors(Column counts) {
        long[] divisors = Arrays.copyOf(((LongColumn) counts).values(), counts.size());
        for (int row = 0; row < divisors.length; row++) {
            divisors[row] = Math.max(divisors[row], 1);
        }
        return divisors;
    }

    private Column divide(Column totals, long[] divisors) {
        long[] means = new long[divisors.length];
        for (int row = 0; row < means.length; row++) {
            means[row] = Double.doubleToRawLongBits(asDouble(totals, row) / divisors[row]);
        }
        return new LongColumn(means.length, means, totals.nulls());
    }

    private double asDouble(Column totals, int row) {
        if (totals instanceof WideColumn wide) {
            long low = wide.low()[row];
            return ExactSum.carryOf(wide.high()[row], low) * 0x1p64 + low;
        }
        LongColumn longs = (LongColumn) totals;
        return type.isIntegral() ? (double) longs.values()[row] : longs.doubleAt(row);
    }

    private MillraceException overflow(DataType result, String widerType) {
        return new MillraceException(
                ErrorCode.ARITHMETIC_OVERFLOW,
                "The total of " + call + " does not fit " + result + ". Cast its argument to " + widerType + ".");
    }
}
