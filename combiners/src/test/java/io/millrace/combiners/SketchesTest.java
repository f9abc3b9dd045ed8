package io.millrace.combiners;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.data.Percentage.withPercentage;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.DataType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SketchesTest {
    private static final Expr X = new Expr.ColumnRef(0, "x", DataType.BIGINT);
    private static final int ROWS = 400_000;

    @Test
    void distinctCountsAreWithinTheirErrorWhateverTheOrderOfMerging() throws IOException {
        for (int distinct : new int[] {1, 100, 1000, 20_000, ROWS}) {
            AggregateCall call = new AggregateCall("approx_count_distinct", List.of(X));
            long estimate = estimate(call, row -> row % distinct, 1);

            assertThat((double) estimate).isCloseTo(distinct, withPercentage(5));
            assertThat(estimate(call, row -> (ROWS - 1 - row) % distinct, 37)).isEqualTo(estimate);
        }
        assertThat((double)
                        estimate(new AggregateCall("approx_count_distinct", List.of(X, number(0.002))), row -> row, 5))
                .isCloseTo(ROWS, withPercentage(0.6));
    }

    /** The sketch is random, so the bound here is three times the one that holds with 99% confidence. */
    @Test
    void percentilesAreWithinTheirRankError() throws IOException {
        for (int accuracy : new int[] {100, 10_000}) {
            for (double fraction : new double[] {0, 0.01, 0.5, 0.999, 1}) {
                AggregateCall call =
                        new AggregateCall("approx_percentile", List.of(X, number(fraction), number(accuracy)));

                assertThat((double) estimate(call, row -> row * 7919 % ROWS, 7))
                        .isCloseTo(fraction * ROWS, within(3.0 * ROWS / accuracy));
            }
        }
    }

    @Test
    void summariesCountAgainstTheBudget() {
        Aggregation aggregation =
                Aggregation.of(List.of(), List.of(new AggregateCall("approx_percentile", List.of(X, number(0.5)))));
        GroupTable table = new GroupTable(aggregation);

        table.add(aggregation.compileLift().apply(rows(0, 20_000, row -> row)));

        assertThat(table.peakBytes()).isGreaterThan(8 * 20_000);
    }

    private static Expr number(double value) {
        return new Expr.Literal(value, DataType.DOUBLE);
    }

    private static Batch rows(int from, int to, LongUnaryOperator valueOfRow) {
        return new Batch(
                to - from,
                List.of(new LongColumn(
                        to - from, LongStream.range(from, to).map(valueOfRow).toArray(), null)));
    }

    private static long estimate(AggregateCall call, LongUnaryOperator valueOfRow, int parts) throws IOException {
        Aggregation aggregation = Aggregation.of(List.of(), List.of(call));
        GroupTable total = new GroupTable(aggregation);
        for (int part = 0; part < parts; part++) {
            GroupTable partial = new GroupTable(aggregation);
            partial.add(
                    aggregation.compileLift().apply(rows(ROWS * part / parts, ROWS * (part + 1) / parts, valueOfRow)));
            partial.emit(total::add);
        }
        List<Batch> results = new ArrayList<>();
        total.emit(states -> results.add(aggregation.finish(states)));
        return ((LongColumn) results.get(0).column(0)).values()[0];
    }
}
