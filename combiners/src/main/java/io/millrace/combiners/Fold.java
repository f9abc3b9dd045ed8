package io.millrace.combiners;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.WideColumn;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.DataType;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * An associative, commutative way to merge states, and the state that one row starts as. Rows may therefore be combined
 * in any grouping: never, once or many times. Equal folds are shared between aggregates.
 *
 * @param argument the input column, or null to count rows
 */
record Fold(Operation operation, Expr.@Nullable ColumnRef argument) {
    private static final DataType EXACT_TOTAL = DataType.decimal(DataType.MAX_PRECISION, 0);
    private static final long[] ZEROS = new long[2 * Batch.TARGET_ROWS];
    private static final long[] ONES = ones(ZEROS.length);

    enum Operation {
        COUNT,
        /** Sums integers and unscaled decimals; of a wide decimal, the low word read as signed. */
        EXACT_SUM,
        /** Sums the multiples of 2^64 that {@link #EXACT_SUM} leaves out of wide decimals. */
        CARRY_SUM,
        FLOATING_SUM,
        MIN,
        MAX;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
    }

    boolean sameAs(Fold other) {
        return operation == other.operation && column() == other.column();
    }

    private int column() {
        return argument == null ? -1 : argument.index();
    }

    DataType stateType() {
        return switch (operation) {
            case COUNT -> DataType.BIGINT;
            case EXACT_SUM, CARRY_SUM -> EXACT_TOTAL;
            case FLOATING_SUM -> DataType.DOUBLE;
            case MIN, MAX -> requireNonNull(argument).type();
        };
    }

    Accumulator newAccumulator() {
        return switch (operation) {
            case COUNT, EXACT_SUM, CARRY_SUM -> new ExactSum();
            case FLOATING_SUM -> new FloatingSum();
            case MIN -> Extreme.MIN.accumulator(stateType());
            case MAX -> Extreme.MAX.accumulator(stateType());
        };
    }

    /** Each row as a state of its own. */
    Column lift(Batch rows) {
        int size = rows.size();
        if (argument == null) {
            return counts(size, null);
        }
        Column values = rows.column(argument.index());
        return switch (operation) {
            case COUNT -> counts(size, values.nulls());
            case EXACT_SUM ->
                values instanceof WideColumn wide ? new LongColumn(size, wide.low(), wide.nulls()) : values;
            case CARRY_SUM -> carries(values);
            case FLOATING_SUM, MIN, MAX -> values;
        };
    }

    /** The state of a group without rows. */
    Column identity() {
        return operation == Operation.COUNT ? new LongColumn(1, ZEROS, null) : Columns.allNull(stateType(), 1);
    }

    private static Column counts(int size, boolean @Nullable [] nulls) {
        if (nulls == null) {
            return new LongColumn(size, size <= ONES.length ? ONES : ones(size), null);
        }
        long[] counts = new long[size];
        for (int row = 0; row < size; row++) {
            counts[row] = nulls[row] ? 0 : 1;
        }
        return new LongColumn(size, counts, null);
    }

    private static Column carries(Column decimals) {
        int size = decimals.size();
        if (!(decimals instanceof WideColumn wide)) {
            return new LongColumn(size, size <= ZEROS.length ? ZEROS : new long[size], null);
        }
        long[] carries = new long[size];
        for (int row = 0; row < size; row++) {
            carries[row] = wide.isNull(row) ? 0 : ExactSum.carryOf(wide.high()[row], wide.low()[row]);
        }
        return new LongColumn(size, carries, null);
    }

    private static long[] ones(int size) {
        long[] ones = new long[size];
        Arrays.fill(ones, 1);
        return ones;
    }
}
