package io.millrace.combiners;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.DataType;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class AggregatesTest {
    private static final DataType WIDEST = DataType.decimal(38, 0);
    private static final BigDecimal NINES = new BigDecimal("9".repeat(38));

    @Test
    void resultTypesAreSparks() {
        assertThat(resultType("sum", DataType.TINYINT)).isEqualTo(DataType.BIGINT);
        assertThat(resultType("sum", DataType.FLOAT)).isEqualTo(DataType.DOUBLE);
        assertThat(resultType("sum", DataType.decimal(15, 2))).isEqualTo(DataType.decimal(25, 2));
        assertThat(resultType("avg", DataType.INT)).isEqualTo(DataType.DOUBLE);
        assertThat(resultType("avg", DataType.decimal(36, 35))).isEqualTo(DataType.decimal(38, 38));
        assertThatThrownBy(() -> resultType("sum", DataType.DATE)).hasMessageStartingWith("TYPE_MISMATCH");
    }

    @Test
    void aSumMayPassBeyondItsTypeOnTheWay() throws IOException {
        assertThat(aggregate("sum", DataType.BIGINT, Long.MAX_VALUE, Long.MAX_VALUE, Long.MIN_VALUE, null))
                .isEqualTo(Long.MAX_VALUE - 1);
        BigDecimal minus = NINES.negate();
        assertThat(aggregate("sum", WIDEST, NINES, NINES, NINES, NINES, minus, minus, minus))
                .isEqualTo(NINES);
    }

    @Test
    void aSumThatEndsBeyondItsTypeIsAnError() {
        assertThatThrownBy(() -> aggregate("sum", DataType.BIGINT, Long.MAX_VALUE, 1L))
                .hasMessageStartingWith("ARITHMETIC_OVERFLOW");
        assertThatThrownBy(() -> aggregate("sum", WIDEST, NINES, BigDecimal.ONE))
                .hasMessageStartingWith("ARITHMETIC_OVERFLOW");
        // In 128 bits this total wraps round to a number of 38 digits.
        assertThatThrownBy(() -> aggregate("sum", WIDEST, NINES, NINES, NINES, NINES))
                .hasMessageStartingWith("ARITHMETIC_OVERFLOW");
    }

    @Test
    void averagesAreExactAndRoundHalfUp() throws IOException {
        assertThat(aggregate("avg", DataType.BIGINT, Long.MAX_VALUE, Long.MAX_VALUE))
                .isEqualTo(0x1p63);
        assertThat(aggregate(
                        "avg",
                        DataType.decimal(5, 2),
                        new BigDecimal("-1"),
                        new BigDecimal("-1"),
                        BigDecimal.ZERO,
                        null))
                .isEqualTo(new BigDecimal("-0.666667"));
        assertThat(aggregate("avg", DataType.INT, (Object) null)).isNull();
    }

    @Test
    void nanIsGreatestAndStringsOrderByTheirBytes() throws IOException {
        double negativeNan = Double.longBitsToDouble(-1);
        assertThat(aggregate("max", DataType.DOUBLE, Double.POSITIVE_INFINITY, negativeNan))
                .isEqualTo(Double.NaN);
        assertThat(aggregate("min", DataType.DOUBLE, negativeNan, -1.0, -2.0)).isEqualTo(-2.0);
        assertThat(aggregate("max", DataType.STRING, "\uFFFD", "😀", "z")).isEqualTo("😀");
    }

    @Test
    void theOtherResultTypesAreSparksToo() {
        assertThat(resultType("stddev", DataType.decimal(9, 2))).isEqualTo(DataType.DOUBLE);
        assertThat(resultType("median", DataType.INT)).isEqualTo(DataType.DOUBLE);
        assertThat(resultType("count_if", DataType.BOOLEAN)).isEqualTo(DataType.BIGINT);
        assertThat(resultType("max_by", DataType.DATE, DataType.STRING)).isEqualTo(DataType.DATE);
        assertThat(resultType("every", DataType.NULL)).isEqualTo(DataType.BOOLEAN);
        assertThatThrownBy(() -> resultType("bool_or", DataType.INT)).hasMessageContaining("needs a condition");
        assertThatThrownBy(() -> resultType("percentile", DataType.INT, DataType.DOUBLE))
                .hasMessageContaining("a constant from 0 to 1");
    }

    @Test
    void varianceSurvivesHugeValuesAndIsNanForInfiniteOnes() throws IOException {
        assertThat(aggregate("var_pop", DataType.DOUBLE, 1e300, 1e300, null)).isEqualTo(0.0);
        assertThat(aggregate("var_samp", DataType.BIGINT, 1_000_000_000_001L, 1_000_000_000_003L))
                .isEqualTo(2.0);
        assertThat(aggregate("var_pop", DataType.DOUBLE, Double.POSITIVE_INFINITY))
                .isEqualTo(Double.NaN);
        assertThat(aggregate("stddev", DataType.INT, 5, null)).isNull();
    }

    private static DataType resultType(String function, DataType... types) {
        return Aggregates.resultType(new AggregateCall(
                function,
                Arrays.stream(types)
                        .map(type -> new Expr.ColumnRef(0, "x", type))
                        .toList()));
    }

    /** The result, after checking that it is the same whether states are combined never, once or many times. */
    private static Object aggregate(String function, DataType type, Object... values) throws IOException {
        Aggregation aggregation = Aggregation.of(
                List.of(), List.of(new AggregateCall(function, List.of(new Expr.ColumnRef(0, "x", type)))));
        DataType resultType = resultType(function, type);
        Batch states = aggregation
                .compileLift()
                .apply(new Batch(values.length, List.of(Values.column(type, Arrays.asList(values)))));
        List<Object> results = new ArrayList<>();
        for (int combined = 0; combined <= values.length; combined++) {
            GroupTable partial = new GroupTable(aggregation);
            partial.add(states.gather(Columns.range(0, combined), 0, combined));
            GroupTable total = new GroupTable(aggregation);
            total.add(states.gather(Columns.range(0, values.length), combined, values.length));
            partial.emit(total::add);
            total.emit(merged -> results.add(
                    Values.get(resultType, aggregation.finish(merged).column(0), 0)));
        }
        assertThat(results).hasSize(values.length + 1).containsOnly(results.get(0));
        return results.get(0);
    }
}
