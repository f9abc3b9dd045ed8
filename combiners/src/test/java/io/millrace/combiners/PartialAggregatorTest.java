package io.millrace.combiners;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.DataType;
import io.millrace.core.ByteSize;
import io.millrace.core.Metric;
import io.millrace.core.Metrics;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PartialAggregatorTest {
    private static final Expr.ColumnRef KEY = new Expr.ColumnRef(0, "k", DataType.BIGINT);

    private final Metrics metrics = new Metrics();
    private long counted;
    private final PartialAggregator aggregator = new PartialAggregator(
            Aggregation.of(List.of(new Operand(KEY, null)), List.of(new AggregateCall("count", List.of()))),
            128 * ByteSize.MIB,
            metrics,
            states -> counted += Arrays.stream(((LongColumn) states.column(1)).values(), 0, states.size())
                    .sum());

    @Test
    void stopsForUniqueKeysAndResumesWhenTheyRepeat() throws IOException {
        long unique = feed(250, row -> row);
        assertThat(metrics.get(Metric.PARTIAL_ROWS_BYPASSED)).isGreaterThan(unique * 8 / 10);

        long repeating = feed(2000, row -> row % 10);
        aggregator.finish();

        assertThat(metrics.get(Metric.PARTIAL_ROWS_OUT) - unique).isLessThan(repeating / 10);
        assertThat(counted).isEqualTo(unique + repeating);
    }

    @Test
    void keepsCombiningManyKeysThatHaveHardlyBegunToRepeat() throws IOException {
        Random random = new Random(1);
        long rows = feed(1000, row -> random.nextInt(500_000) * 1_000_003L);
        aggregator.finish();

        assertThat(metrics.get(Metric.PARTIAL_ROWS_BYPASSED)).isZero();
        assertThat(metrics.get(Metric.PARTIAL_ROWS_OUT)).isLessThanOrEqualTo(500_000);
        assertThat(counted).isEqualTo(rows);
    }

    private long feed(int batches, LongUnaryOperator keyOfRow) throws IOException {
        long rows = (long) batches * Batch.TARGET_ROWS;
        for (long first = 0; first < rows; first += Batch.TARGET_ROWS) {
            long[] keys = LongStream.range(first, first + Batch.TARGET_ROWS)
                    .map(keyOfRow)
                    .toArray();
            aggregator.accept(new Batch(keys.length, List.of(new LongColumn(keys.length, keys, null))));
        }
        return rows;
    }
}
