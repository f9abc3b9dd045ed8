package io.millrace.combiners.window;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.shuffle.SpillSpace;
import io.millrace.columnar.sort.SortKey;
import io.millrace.columnar.type.DataType;
import io.millrace.combiners.AggregateCall;
import io.millrace.core.ByteSize;
import io.millrace.core.Metrics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WindowMemoryTest {
    private static final int PAGES = 3;
    private static final int PAGE_ROWS = 3001;
    private static final WindowFrame SO_FAR = new WindowFrame(new WindowFrame.Unbounded(), new WindowFrame.Rows(0));

    @Test
    void aRunningPercentileFitsASmallHeap(@TempDir Path folder) throws Exception {
        Path medians = folder.resolve("medians");
        Path errors = folder.resolve("errors");
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx48m",
                        "-cp",
                        System.getProperty("java.class.path"),
                        RunningMedian.class.getName())
                .redirectOutput(medians.toFile())
                .redirectError(errors.toFile())
                .start();

        assertThat(process.waitFor()).as(Files.readString(errors)).isZero();
        assertThat(Files.readAllLines(medians))
                .isEqualTo(LongStream.range(0, PAGES * PAGE_ROWS)
                        .mapToObj(row -> Long.toString(row / 2))
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"max", "first_value"})
    void aLongValueThatEveryRowGetsComesInSmallBatches(String function) throws IOException {
        String longest = "z".repeat(50_000);
        List<String> texts = new ArrayList<>(Collections.nCopies(PAGE_ROWS, "a"));
        texts.set(0, longest);
        AggregateCall call = new AggregateCall(function, List.of(new Expr.ColumnRef(1, "s", DataType.STRING)));
        AggregateCall rowNumber = new AggregateCall("row_number", List.of());
        Window window = new Window(
                List.of(DataType.BIGINT, DataType.STRING),
                List.of(),
                List.of(SortKey.ascending(0, DataType.BIGINT)),
                List.of(
                        new WindowCall(call, SO_FAR, false, DataType.STRING),
                        new WindowCall(rowNumber, SO_FAR, false, DataType.INT)));
        long[] numbers = LongStream.rangeClosed(1, PAGE_ROWS).toArray();
        List<Long> rowNumbers = new ArrayList<>();

        try (SpillSpace space = new SpillSpace(new Configuration(false), () -> {}, new Metrics())) {
            BatchSink rows = window.open(Long.MAX_VALUE, space, results -> {
                assertThat(results.retainedBytes()).isLessThan(16 * ByteSize.MIB);
                for (int row = 0; row < results.size(); row++) {
                    assertThat(Values.get(DataType.STRING, results.column(2), row))
                            .isEqualTo(longest);
                    rowNumbers.add(((LongColumn) results.column(3)).values()[row]);
                }
            });
            rows.accept(new Batch(
                    PAGE_ROWS,
                    List.of(new LongColumn(PAGE_ROWS, numbers, null), Values.column(DataType.STRING, texts))));
            rows.finish();
        }

        assertThat(rowNumbers).isEqualTo(LongStream.of(numbers).boxed().toList());
    }

    /** Prints the median of the numbers from 0 to each row's. */
    static final class RunningMedian {
        private RunningMedian() {}

        public static void main(String[] args) throws IOException {
            AggregateCall median = new AggregateCall(
                    "approx_percentile",
                    List.of(new Expr.ColumnRef(0, "n", DataType.BIGINT), new Expr.Literal(0.5, DataType.DOUBLE)));
            Window window = new Window(
                    List.of(DataType.BIGINT),
                    List.of(),
                    List.of(SortKey.ascending(0, DataType.BIGINT)),
                    List.of(new WindowCall(median, SO_FAR, false, DataType.BIGINT)));
            try (SpillSpace space = new SpillSpace(new Configuration(false), () -> {}, new Metrics())) {
                BatchSink rows = window.open(Long.MAX_VALUE, space, RunningMedian::print);
                for (long first = 0; first < PAGES * PAGE_ROWS; first += PAGE_ROWS) {
                    long[] numbers = LongStream.range(first, first + PAGE_ROWS).toArray();
                    rows.accept(new Batch(PAGE_ROWS, List.of(new LongColumn(PAGE_ROWS, numbers, null))));
                }
                rows.finish();
            }
        }

        private static void print(Batch results) {
            for (int row = 0; row < results.size(); row++) {
                System.out.println(((LongColumn) results.column(1)).values()[row]);
            }
        }
    }
}
