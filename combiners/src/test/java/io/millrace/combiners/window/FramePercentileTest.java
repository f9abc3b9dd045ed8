package io.millrace.combiners.window;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.shuffle.SpillFolders;
import io.millrace.columnar.shuffle.SpillSpace;
import io.millrace.columnar.type.DataType;
import io.millrace.combiners.AggregateCall;
import io.millrace.core.Metrics;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRConfig;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FramePercentileTest {
    private static final int ROWS = 1200;
    private static final int PARTITION_ROWS = 900;
    private static final long[] OFFSETS = {-10_000, -300, -7, 0, 2, 250, 10_000};

    @TempDir
    static Path folder;

    static IntStream seeds() {
        return IntStream.range(0, 60);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyFrameGetsItsExactPercentileInAnyMemory(int seed) throws IOException {
        Random random = new Random(new Random(seed).nextLong());
        long first = OFFSETS[random.nextInt(OFFSETS.length - 2)];
        long last = OFFSETS[2 + random.nextInt(OFFSETS.length - 2)];
        double fraction = new double[] {0, 0.1, 0.5, 0.99, 1}[random.nextInt(5)];
        int slope = random.nextInt(3) - 1;
        int spread = 1 << random.nextInt(12);
        List<Double> values = new ArrayList<>();
        for (int row = 0; row < ROWS; row++) {
            values.add(random.nextInt(9) == 0 ? null : slope * row + random.nextInt(spread) - 99.5);
        }

        List<Object> results = percentiles(values, fraction, first, last, seed % 4 == 0 ? Long.MAX_VALUE : 0);

        List<Object> expected = new ArrayList<>();
        for (int row = 0; row < ROWS; row++) {
            int start = row / PARTITION_ROWS * PARTITION_ROWS;
            int end = Math.min(ROWS, start + PARTITION_ROWS);
            double[] frame = IntStream.range((int) Math.max(start, row + first), (int) Math.min(end, row + last + 1))
                    .mapToObj(values::get)
                    .filter(Objects::nonNull)
                    .mapToDouble(Double::doubleValue)
                    .sorted()
                    .toArray();
            expected.add(frame.length == 0 ? null : frame[Math.max(0, (int) Math.ceil(fraction * frame.length) - 1)]);
        }
        assertThat(results).isEqualTo(expected);
    }

    private static List<Object> percentiles(
            List<Double> values, double fraction, long first, long last, long limitBytes) throws IOException {
        AggregateCall call = new AggregateCall(
                "approx_percentile",
                List.of(
                        new Expr.ColumnRef(1, "x", DataType.DOUBLE),
                        new Expr.Literal(fraction, DataType.DOUBLE),
                        new Expr.Literal(2L, DataType.INT)));
        WindowFrame frame = new WindowFrame(new WindowFrame.Rows(first), new WindowFrame.Rows(last));
        Window window = new Window(
                List.of(DataType.BIGINT, DataType.DOUBLE),
                List.of(0),
                List.of(),
                List.of(new WindowCall(call, frame, false, DataType.DOUBLE)));
        List<Object> results = new ArrayList<>();
        Configuration conf = new Configuration(false);
        conf.set(MRConfig.LOCAL_DIR, folder.toString());
        try (SpillSpace space = new SpillSpace(conf, SpillFolders.of(conf), () -> {}, new Metrics())) {
            BatchSink rows = window.open(limitBytes, space, batch -> {
                for (int row = 0; row < batch.size(); row++) {
                    results.add(Values.get(DataType.DOUBLE, batch.column(2), row));
                }
            });
            for (int from = 0; from < ROWS; from += 80) {
                List<Long> partitions = IntStream.range(from, from + 80)
                        .mapToObj(row -> (long) row / PARTITION_ROWS)
                        .toList();
                rows.accept(new Batch(
                        80,
                        List.of(
                                Values.column(DataType.BIGINT, partitions),
                                Values.column(DataType.DOUBLE, values.subList(from, from + 80)))));
            }
            rows.finish();
        }
        return results;
    }
}
