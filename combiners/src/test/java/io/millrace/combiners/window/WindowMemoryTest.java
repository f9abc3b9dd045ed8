package io.millrace.combiners.window;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.DictionaryColumn;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.NestedColumn;
import io.millrace.columnar.batch.PlainSize;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.shuffle.SpillFolders;
import io.millrace.columnar.shuffle.SpillSpace;
import io.millrace.columnar.sort.SortKey;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.combiners.AggregateCall;
import io.millrace.combiners.AggregateFunction;
import io.millrace.combiners.Tuple;
import io.millrace.core.ByteSize;
import io.millrace.core.Metrics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WindowMemoryTest {
    private static final int PAGES = 300;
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
                        RunningMedian.class.getName(),
                        folder.toString())
                .redirectOutput(medians.toFile())
                .redirectError(errors.toFile())
                .start();

        assertThat(process.waitFor()).as(Files.readString(errors)).isZero();
        assertThat(Files.readAllLines(medians))
                .isEqualTo(LongStream.range(0, PAGES)
                        .mapToObj(page -> Long.toString(page * PAGE_ROWS / 2))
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

        try (SpillSpace space = new SpillSpace(
                new Configuration(false), SpillFolders.of(new Configuration(false)), () -> {}, new Metrics())) {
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

    @Test
    void aDictionarysLongStringCountsInsideAList() throws IOException {
        BytesColumn dictionary = (BytesColumn) Values.column(DataType.STRING, List.of("z".repeat(50_000), "a"));
        int[] codes = new int[PAGE_ROWS];
        Arrays.fill(codes, 1, PAGE_ROWS, 1);
        Column lists = new NestedColumn(
                PAGE_ROWS,
                Columns.range(0, PAGE_ROWS + 1),
                List.of(new DictionaryColumn(PAGE_ROWS, codes, dictionary, null)),
                null);
        DataType type = DataType.nested(DataType.Kind.LIST, List.of(new Field("element", DataType.STRING)));

        assertThat(largestResults(
                        new AggregateCall("first_value", List.of(new Expr.ColumnRef(0, "l", type))), type, lists))
                .isLessThan(16 * ByteSize.MIB);
    }

    @Test
    void aUsersLargeStateOfSmallArgumentsComesInSmallBatches() throws IOException {
        AggregateCall call = new AggregateCall(
                "bitmap", List.of(new Expr.ColumnRef(0, "n", DataType.BIGINT)), false, null, new Bitmap());
        long[] numbers = new long[PAGE_ROWS];
        numbers[0] = 400_000;

        assertThat(largestResults(call, DataType.BINARY, new LongColumn(PAGE_ROWS, numbers, null)))
                .isLessThan(16 * ByteSize.MIB);
    }

    /** The size of the largest batch that a running function of one column gives. */
    private static long largestResults(AggregateCall call, DataType resultType, Column argument) throws IOException {
        Window window = new Window(
                List.of(call.arguments().get(0).type()),
                List.of(),
                List.of(),
                List.of(new WindowCall(call, SO_FAR, false, resultType)));
        LongSummaryStatistics sizes = new LongSummaryStatistics();
        try (SpillSpace space = new SpillSpace(
                new Configuration(false), SpillFolders.of(new Configuration(false)), () -> {}, new Metrics())) {
            BatchSink rows = window.open(Long.MAX_VALUE, space, results -> sizes.accept(PlainSize.of(results)));
            rows.accept(new Batch(argument.size(), List.of(argument)));
            rows.finish();
        }
        assertThat(sizes.getSum()).as("every row gets the long value").isGreaterThan(50_000L * argument.size());
        return sizes.getMax();
    }

    /** The set of some numbers. */
    private record Bitmap() implements AggregateFunction {
        @Override
        public String name() {
            return "bitmap";
        }

        @Override
        public DataType resultType(List<DataType> argumentTypes) {
            return DataType.BINARY;
        }

        @Override
        public Tuple start(Tuple arguments) {
            BitSet bits = new BitSet();
            bits.set(((Long) arguments.get(0)).intValue());
            return Tuple.of((Object) bits.toByteArray());
        }

        @Override
        public Tuple merge(Tuple left, Tuple right) {
            BitSet bits = BitSet.valueOf((byte[]) left.get(0));
            bits.or(BitSet.valueOf((byte[]) right.get(0)));
            return Tuple.of((Object) bits.toByteArray());
        }
    }

    /** Prints the median of the numbers from 0 to that of each page's first row. */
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
            Configuration conf = new Configuration(false);
            conf.set(MRConfig.LOCAL_DIR, args[0]);
            try (SpillSpace space = new SpillSpace(conf, SpillFolders.of(conf), () -> {}, new Metrics())) {
                BatchSink rows = window.open(16 * ByteSize.MIB, space, RunningMedian::print);
                for (long first = 0; first < PAGES * PAGE_ROWS; first += PAGE_ROWS) {
                    long[] numbers = LongStream.range(first, first + PAGE_ROWS).toArray();
                    rows.accept(new Batch(PAGE_ROWS, List.of(new LongColumn(PAGE_ROWS, numbers, null))));
                }
                rows.finish();
            }
        }

        private static void print(Batch results) {
            System.out.println(((LongColumn) results.column(1)).values()[0]);
        }
    }
}
