package io.millrace.combiners;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.type.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;

/**
 * The count, the mean and the sum of squared deviations from it. Merging them by Chan's formula never subtracts two large
 * sums, so values that are far from zero keep their variance.
 *
 * @param argument a double
 */
record Moments(Operand argument) implements Fold {
    /** Whether the rows are all there is, or a sample of it. */
    enum Divisor {
        POPULATION,
        SAMPLE
    }

    Algebra variance(Divisor divisor) {
        return spread(divisor, DoubleUnaryOperator.identity());
    }

    Algebra standardDeviation(Divisor divisor) {
        return spread(divisor, Math::sqrt);
    }

    private Algebra spread(Divisor divisor, DoubleUnaryOperator ofVariance) {
        return new Algebra(DataType.DOUBLE, List.of(this), states -> {
            LongColumn counts = (LongColumn) states.get(0);
            LongColumn squares = (LongColumn) states.get(2);
            long[] results = new long[counts.size()];
            boolean[] nulls = new boolean[results.length];
            for (int row = 0; row < results.length; row++) {
                long freedom = counts.values()[row] - (divisor == Divisor.SAMPLE ? 1 : 0);
                nulls[row] = counts.isNull(row) || freedom == 0;
                results[row] = Double.doubleToRawLongBits(ofVariance.applyAsDouble(squares.doubleAt(row) / freedom));
            }
            return new LongColumn(results.length, results, nulls);
        });
    }

    @Override
    public String name() {
        return "moments";
    }

    @Override
    public List<Operand> operands() {
        return List.of(argument);
    }

    @Override
    public List<DataType> stateTypes() {
        return List.of(DataType.BIGINT, DataType.DOUBLE, DataType.DOUBLE);
    }

    @Override
    public List<Column> lift(Batch operands) {
        LongColumn values = (LongColumn) operands.column(0);
        long[] squares = new long[values.size()];
        for (int row = 0; row < squares.length; row++) {
            squares[row] = Double.isFinite(values.doubleAt(row)) ? 0 : Double.doubleToRawLongBits(Double.NaN);
        }
        return List.of(
                Constants.ones(squares.length).withNulls(values.nulls()),
                values,
                new LongColumn(squares.length, squares, null));
    }

    @Override
    public Accumulator newAccumulator() {
        return new Running();
    }

    private static final class Running extends Accumulator {
        private long[] counts = new long[0];
        private double[] means = new double[0];
        private double[] squares = new double[0];

        @Override
        void grow(int newCapacity) {
            counts = Arrays.copyOf(counts, newCapacity);
            means = Arrays.copyOf(means, newCapacity);
            squares = Arrays.copyOf(squares, newCapacity);
        }

        @Override
        void merge(RowGroups rows, Batch states) {
            int[] groups = rows.groupOfRow();
            long[] addedCounts = ((LongColumn) states.column(0)).values();
            LongColumn addedMeans = (LongColumn) states.column(1);
            LongColumn addedSquares = (LongColumn) states.column(2);
            for (int row = 0; row < groups.length; row++) {
                int group = groups[row];
                long before = counts[group];
                counts[group] = before + addedCounts[row];
                double gap = addedMeans.doubleAt(row) - means[group];
                double shift = gap * ((double) addedCounts[row] / counts[group]);
                means[group] += shift;
                // In this order a first value too large to square still adds nothing.
                squares[group] += addedSquares.doubleAt(row) + before * shift * gap;
            }
        }

        @Override
        List<Column> read(int from, int to) {
            return List.of(
                    new LongColumn(to - from, Arrays.copyOfRange(counts, from, to), null),
                    FloatingSum.column(means, from, to),
                    FloatingSum.column(squares, from, to));
        }

        @Override
        long stateBytes() {
            return 24L * counts.length;
        }
    }
}
