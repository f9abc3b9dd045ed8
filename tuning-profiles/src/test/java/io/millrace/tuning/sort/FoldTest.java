package io.millrace.tuning.sort;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.combiners.fold.FoldCombiner;
import io.millrace.combiners.fold.FoldOperator;
import io.millrace.combiners.fold.ValueFold;
import io.millrace.combiners.fold.ValueKind;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.ByteWritable;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.ShortWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.VIntWritable;
import org.apache.hadoop.io.VLongWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Folding on bytes, held against exact arithmetic. */
class FoldTest {
    @TempDir
    Path folder;

    private static JobConf job(FoldOperator operator, ValueKind kind, int megabytes) {
        JobConf job = MapSide.job(Text.class, kind == ValueKind.UNREAD ? IntWritable.class : kind.type(), megabytes);
        job.setNumReduceTasks(3);
        job.set(MRJobConfig.COMBINE_CLASS_ATTR, FoldCombiner.class.getName());
        job.set(ValueFold.KEY, new ValueFold(operator, kind).settingFor(job));
        return job;
    }

    /** Repeating keys, then enough unique ones to turn the table off and to spill, then the first keys again. */
    @ParameterizedTest
    @CsvSource({
        "SUM, INT",
        "SUM, LONG",
        "SUM, VLONG",
        "SUM, VINT",
        "SUM, SHORT",
        "SUM, BYTE",
        "PRODUCT, LONG",
        "PRODUCT, VINT",
        "MIN, VLONG",
        "MAX, FLOAT",
        "MIN, DOUBLE",
        "XOR, BOOLEAN",
        "AND, INT",
        "OR, SHORT",
        "ANY, UNREAD"
    })
    void everyKeyKeepsItsExactResult(FoldOperator operator, ValueKind kind) throws Exception {
        MapSide map = MapSide.ours(job(operator, kind, 1), folder);
        SplittableRandom random = new SplittableRandom(kind.ordinal());
        Map<ByteBuffer, BigInteger> expected = new HashMap<>();
        int records = 60_000;
        for (int i = 0; i < records; i++) {
            int id = i < 10_000 || i >= 50_000 ? random.nextInt(400) : i;
            Text key = new Text(id % 50 == 0 ? "long".repeat(40) + id : "k" + id);
            Writable value =
                    value(kind, id % 4 == 0 ? random.nextLong() >> random.nextInt(64) : random.nextInt(-90, 200));
            map.collector.collect(key, value, id % 3);
            expected.merge(MapSide.serialise(key), number(value), (a, b) -> exactly(operator, a, b));
        }

        List<MapSide.Row> rows = map.finish();

        Map<ByteBuffer, BigInteger> actual = new HashMap<>();
        for (MapSide.Row row : rows) {
            Writable value = value(kind, 0);
            value.readFields(
                    new DataInputStream(new ByteArrayInputStream(row.value().array())));
            assertThat(MapSide.serialise(value)).isEqualTo(row.value());
            actual.merge(row.key(), number(value), (a, b) -> exactly(operator, a, b));
        }
        assertThat(actual.equals(expected)).isTrue();
        assertThat(rows.size())
                .isLessThan(operator == FoldOperator.SUM || operator == FoldOperator.PRODUCT ? 56_000 : 40_401);
        assertThat(map.counter(SortCounter.SPILLS)).isPositive();
        assertThat(map.counter(TaskCounter.MAP_OUTPUT_RECORDS)).isEqualTo(records);
        assertThat(map.counter(TaskCounter.COMBINE_INPUT_RECORDS) - map.counter(TaskCounter.COMBINE_OUTPUT_RECORDS))
                .isEqualTo(records - rows.size());
    }

    @ParameterizedTest
    @CsvSource({"INT", "VLONG"})
    void repeatsTakeNoMemoryAndLeaveWhatHadoopsBufferDoes(ValueKind kind) throws Exception {
        MapSide ours = MapSide.ours(job(FoldOperator.SUM, kind, 1), folder);
        MapSide stock = MapSide.stock(job(FoldOperator.SUM, kind, 16), folder);
        for (int i = 0; i < 200_000; i++) {
            for (MapSide map : List.of(ours, stock)) {
                map.collector.collect(new Text("k" + i % 100), value(kind, i % 7), i % 100 % 3);
            }
        }
        assertThat(ours.finish()).hasSize(100).isEqualTo(stock.finish());
        assertThat(ours.counter(SortCounter.SPILLS)).isZero();
    }

    private static BigInteger exactly(FoldOperator operator, BigInteger a, BigInteger b) {
        return switch (operator) {
            case SUM -> a.add(b);
            case PRODUCT -> a.multiply(b);
            case MIN -> a.min(b);
            case MAX -> a.max(b);
            case AND -> a.and(b);
            case OR -> a.or(b);
            case XOR -> a.xor(b);
            case ANY -> a;
        };
    }

    private static Writable value(ValueKind kind, long number) {
        return switch (kind) {
            case BOOLEAN -> new BooleanWritable(number % 2 == 0);
            case BYTE -> new ByteWritable((byte) number);
            case SHORT -> new ShortWritable((short) number);
            case INT, UNREAD -> new IntWritable((int) number);
            case VINT -> new VIntWritable((int) number);
            case LONG -> new LongWritable(number);
            case VLONG -> new VLongWritable(number);
            case FLOAT -> new FloatWritable((float) number);
            case DOUBLE -> new DoubleWritable((double) number);
        };
    }

    private static BigInteger number(Writable value) {
        return value instanceof BooleanWritable truth
                ? BigInteger.valueOf(truth.get() ? 1 : 0)
                : new BigDecimal(value.toString()).toBigInteger();
    }
}
