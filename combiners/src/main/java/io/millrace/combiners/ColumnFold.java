package io.millrace.combiners;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.WideColumn;
import io.millrace.columnar.type.DataType;
import java.util.List;
import java.util.Locale;

/** A sum or an extreme: a fold of one column, whose state is one column. */
record ColumnFold(Operation operation, Operand argument) implements Fold {
    private static final DataType EXACT_TOTAL = DataType.decimal(DataType.MAX_PRECISION, 0);

    enum Operation {
        /** Sums integers and unscaled decimals; of a wide decimal, the low word read as signed. */
        EXACT_SUM,
        /** Sums the multiples of 2^64 that {@link #EXACT_SUM} leaves out of wide decimals. */
        CARRY_SUM,
        FLOATING_SUM,
        MIN,
        MAX
    }

    @Override
    public String name() {
        return operation.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    @Override
    public List<Operand> operands() {
        return List.of(argument);
    }

    @Override
    public List<DataType> stateTypes() {
        return List.of(
                switch (operation) {
                    case EXACT_SUM, CARRY_SUM -> EXACT_TOTAL;
                    case FLOATING_SUM -> DataType.DOUBLE;
                    case MIN, MAX -> argument.type();
                });
    }

    @Override
    public List<Column> lift(Batch operands) {
        Column values = operands.column(0);
        Column states = switch (operation) {
            case EXACT_SUM ->
                values instanceof WideColumn wide ? new LongColumn(wide.size(), wide.low(), wide.nulls()) : values;
            case CARRY_SUM -> carries(values);
            case FLOATING_SUM, MIN, MAX -> values;
        };
        return List.of(states);
    }

    @Override
    public Accumulator newAccumulator() {
        return switch (operation) {
            case EXACT_SUM, CARRY_SUM -> new ExactSum();
            case FLOATING_SUM -> new FloatingSum();
            case MIN -> Extreme.MIN.accumulator(argument.type());
            case MAX -> Extreme.MAX.accumulator(argument.type());
        };
    }

    private static Column carries(Column decimals) {
        if (!(decimals instanceof WideColumn wide)) {
            return Constants.zeros(decimals.size());
        }
        long[] carries = new long[wide.size()];
        for (int row = 0; row < carries.length; row++) {
            carries[row] = wide.isNull(row) ? 0 : ExactSum.carryOf(wide.high()[row], wide.low()[row]);
        }
        return new LongColumn(carries.length, carries, null);
    }
}
