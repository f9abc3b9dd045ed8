package io.millrace.combiners.proof;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.combiners.fold.FoldCombiner;
import io.millrace.combiners.fold.ValueFold;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.ByteWritable;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.ShortWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.VIntWritable;
import org.apache.hadoop.io.VLongWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.io.serializer.WritableSerialization;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapred.Task;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.counters.GenericCounter;
import org.apache.hadoop.mapreduce.lib.reduce.WrappedReducer;
import org.apache.hadoop.mapreduce.task.ReduceContextImpl;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.hadoop.util.Progress;

/** Feeds reducers and our combiner through Hadoop's own iterators, which reuse their keys and values. */
@SuppressWarnings({"unchecked", "rawtypes"})
final class ReduceSide {
    private static final long[] EDGES = {
        Integer.MAX_VALUE, Integer.MIN_VALUE, Long.MAX_VALUE, Long.MIN_VALUE, Short.MAX_VALUE, 127, -128, 1L << 31
    };
    private static final double[] FRACTIONS = {0.0, -0.0, Double.NaN, 1.5, -2.25, 1e30, Double.NEGATIVE_INFINITY, 7};

    private record Row(String key, byte[] value) {}

    private final Class<?> reducer;
    private final Class<? extends Writable> valueClass;
    private final boolean oldApi;
    private final JobConf job = new JobConf(false);
    private final SplittableRandom random = new SplittableRandom(7);

    private ReduceSide(Class<?> reducer, Class<? extends Writable> valueClass, ValueFold fold) {
        this.reducer = reducer;
        this.valueClass = valueClass;
        oldApi = !Reducer.class.isAssignableFrom(reducer);
        job.set("io.serializations", WritableSerialization.class.getName());
        job.set(ValueFold.KEY, fold.settingFor(job));
    }

    /** Holds the reducer's output and counters the same after no combining, one pass, and many over parts. */
    static void assertCombiningChangesNothing(Sample sample, ClassLoader loader, ValueFold fold) throws Exception {
        ReduceSide side = new ReduceSide(loader.loadClass(sample.name()), sample.valueClass(), fold);
        List<Row> rows = side.rows();
        List<String> expected = side.reduce(rows);
        List<Row> once = side.combine(rows);
        assertThat(once.size()).as(sample.toString()).isLessThan(rows.size());
        assertThat(side.reduce(once)).as(sample.toString()).isEqualTo(expected);
        for (int pass = 0; pass < 3; pass++) {
            // Which of 0.0 and -0.0 a reducer keeps can depend on their order, with a combiner or without.
            rows = side.combineSome(rows, !fold.kind().isFloating());
            assertThat(side.reduce(rows)).as(sample.toString()).isEqualTo(expected);
        }
    }

    private List<Row> rows() throws Exception {
        List<Row> rows = new ArrayList<>();
        for (int key = 100; key < 190; key++) {
            for (int left = 1 + key % 7; left > 0; left--) {
                long number = key % 3 == 0 && random.nextBoolean()
                        ? EDGES[random.nextInt(EDGES.length)]
                        : random.nextInt(key % 2 == 0 ? -6 : 0, 12);
                rows.add(new Row("k" + key, WritableUtils.toByteArray(value(number))));
            }
        }
        return rows;
    }

    private Writable value(long number) {
        double fraction = FRACTIONS[random.nextInt(FRACTIONS.length)];
        return Stream.of(
                        new BooleanWritable(number % 2 == 0),
                        new ByteWritable((byte) number),
                        new ShortWritable((short) number),
                        new IntWritable((int) number),
                        new VIntWritable((int) number),
                        new LongWritable(number),
                        new VLongWritable(number),
                        new FloatWritable((float) fraction),
                        new DoubleWritable(fraction))
                .filter(valueClass::isInstance)
                .findFirst()
                .orElseThrow();
    }

    private List<Row> combineSome(List<Row> rows, boolean reorders) throws Exception {
        List<Row> result = new ArrayList<>();
        if (reorders) {
            Map<Boolean, List<Row>> maps =
                    rows.stream().collect(Collectors.partitioningBy(row -> random.nextBoolean()));
            result.addAll(combine(maps.get(true)));
            result.addAll(maps.get(false));
            result.sort(Comparator.comparing(Row::key));
        } else {
            int cut = random.nextInt(1, rows.size());
            result.addAll(combine(rows.subList(0, cut)));
            result.addAll(rows.subList(cut, rows.size()));
        }
        return result;
    }

    private List<Row> combine(List<Row> rows) throws Exception {
        List<Row> combined = new ArrayList<>();
        run(
                new FoldCombiner<>(),
                rows,
                (key, value) -> combined.add(new Row(key.toString(), WritableUtils.toByteArray((Writable) value))));
        return combined;
    }

    private List<String> reduce(List<Row> rows) throws Exception {
        List<String> lines = new ArrayList<>();
        Map<String, Counter> counters =
                run(reducer.getConstructor().newInstance(), rows, (key, value) -> lines.add(key + "\t" + value));
        counters.forEach((name, counter) -> lines.add(name + "=" + counter.getValue()));
        return lines;
    }

    private Map<String, Counter> run(Object instance, List<Row> rows, BiConsumer<Object, Object> output)
            throws Exception {
        RawComparator order = WritableComparator.get(Text.class);
        UserCounters counters = new UserCounters();
        if (oldApi) {
            var old = (org.apache.hadoop.mapred.Reducer) instance;
            old.configure(job);
            var values = new Task.CombineValuesIterator(
                    new Records(rows),
                    order,
                    Text.class,
                    valueClass,
                    job,
                    Reporter.NULL,
                    new org.apache.hadoop.mapred.Counters.Counter());
            for (; values.more(); values.nextKey()) {
                old.reduce(values.getKey(), values, output::accept, Reporter.NULL);
            }
            return counters.byName;
        }
        RecordWriter writer = new RecordWriter() {
            @Override
            public void write(Object key, Object value) {
                output.accept(key, value);
            }

            @Override
            public void close(TaskAttemptContext context) {}
        };
        ((Reducer) instance)
                .run(new WrappedReducer()
                        .getReducerContext(new ReduceContextImpl(
                                job,
                                new TaskAttemptID(),
                                new Records(rows),
                                new GenericCounter(),
                                new GenericCounter(),
                                writer,
                                null,
                                counters,
                                order,
                                Text.class,
                                valueClass)));
        return counters.byName;
    }

    private static final class UserCounters extends TaskAttemptContextImpl.DummyReporter {
        final Map<String, Counter> byName = new TreeMap<>();

        @Override
        public Counter getCounter(String group, String name) {
            return byName.computeIfAbsent(name, absent -> new GenericCounter());
        }
    }

    private static final class Records implements RawKeyValueIterator {
        private final Iterator<Row> rows;
        private Row row;

        Records(List<Row> rows) {
            this.rows = rows.iterator();
        }

        private static DataInputBuffer buffer(byte[] bytes) {
            DataInputBuffer buffer = new DataInputBuffer();
            buffer.reset(bytes, bytes.length);
            return buffer;
        }

        @Override
        public boolean next() {
            row = rows.hasNext() ? rows.next() : null;
            return row != null;
        }

        @Override
        public DataInputBuffer getKey() {
            return buffer(WritableUtils.toByteArray(new Text(row.key)));
        }

        @Override
        public DataInputBuffer getValue() {
            return buffer(row.value);
        }

        @Override
        public Progress getProgress() {
            return new Progress();
        }

        @Override
        public void close() {}
    }
}
