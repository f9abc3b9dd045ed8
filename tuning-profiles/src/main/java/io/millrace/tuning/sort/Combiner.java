package io.millrace.tuning.sort;

import io.millrace.tuning.merge.RawRecords;
import io.millrace.tuning.merge.SortedRecords;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapOutputCollector;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Task;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.reduce.WrappedReducer;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Runs the job's combiner, of either API, with a new instance for each partition of each run, as Hadoop does. It feeds
 * the combiner itself where records are in memory and group by their bytes, and otherwise through Hadoop's runner.
 * A proved fold needs no instance, and works on the bytes.
 */
final class Combiner<K, V> {
    private final JobConf job;
    private final TaskAttemptID task;
    private final Task.TaskReporter reporter;
    private final MapOutput<K, V> output;
    private final Task.CombinerRunner<K, V> hadoopRunner;
    private final boolean groupsByBytes;
    private final Counter inputCounter;
    private final Counter outputCounter;
    private final ByteSink sink = new ByteSink();
    private final Serial.Writer<K> keyWriter;
    private final Serial.Writer<V> valueWriter;
    private final Serial.Reader<K> keyReader;
    private final Serial.Reader<V> valueReader;
    private final @Nullable Class<?> oldClass;
    private final @Nullable Class<?> newClass;

    private Combiner(MapOutputCollector.Context context, MapOutput<K, V> output, Task.CombinerRunner<K, V> runner)
            throws IOException {
        this.output = output;
        job = context.getJobConf();
        task = context.getMapTask().getTaskID();
        reporter = context.getReporter();
        hadoopRunner = runner;
        groupsByBytes = output.order().isStandard() && job.get(MRJobConfig.COMBINER_GROUP_COMPARATOR_CLASS) == null;
        inputCounter = reporter.getCounter(TaskCounter.COMBINE_INPUT_RECORDS);
        outputCounter = reporter.getCounter(TaskCounter.COMBINE_OUTPUT_RECORDS);
        keyWriter = output.keys().writerTo(sink);
        valueWriter = output.values().writerTo(sink);
        keyReader = output.keys().reader();
        valueReader = output.values().reader();
        oldClass = job.getCombinerClass();
        newClass = oldClass == null ? job.getClass(MRJobConfig.COMBINE_CLASS_ATTR, null) : null;
    }

    /** Returns null if the job has no combiner. */
    static <K, V> @Nullable Combiner<K, V> of(MapOutputCollector.Context context, MapOutput<K, V> output)
            throws IOException, ClassNotFoundException {
        Counters.Counter inputs = context.getReporter().getCounter(TaskCounter.COMBINE_INPUT_RECORDS);
        Task.CombinerRunner<K, V> runner = Task.CombinerRunner.create(
                context.getJobConf(), context.getMapTask().getTaskID(), inputs, context.getReporter(), null);
        return runner == null ? null : new Combiner<>(context, output, runner);
    }

    /** Combines the partition that is open. */
    void combine(StoredRecords records, SpillWriter writer) throws IOException, InterruptedException {
        if (!groupsByBytes || output.fold() != null) {
            combine(new ExpandedRecords(records), writer);
            return;
        }
        KeyGroups<K, V> groups = new KeyGroups<>(records, keyReader, valueReader);
        Output combined = new Output(writer);
        if (oldClass != null) {
            runOld(groups, combined);
        } else {
            runNew(groups, combined);
        }
        combined.count();
    }

    void combine(SortedRecords records, SpillWriter writer) throws IOException, InterruptedException {
        Output combined = new Output(writer);
        ByteFold fold = output.fold();
        if (fold != null) {
            FoldedRecords folded = new FoldedRecords(records, fold);
            writer.appendAll(folded);
            inputCounter.increment(folded.taken());
            combined.count();
            return;
        }
        try {
            // Nothing reads this iterator's progress, so any total will do.
            hadoopRunner.combine(new RawRecords(records, Long.MAX_VALUE), combined);
        } catch (ClassNotFoundException e) {
            throw new IOException("Cannot load the combiner", e);
        }
        combined.count();
    }

    @SuppressWarnings("unchecked") // What it writes is checked.
    private void runNew(KeyGroups<K, V> groups, Output combined) throws IOException, InterruptedException {
        Reducer<K, V, K, V> reducer = (Reducer<K, V, K, V>) ReflectionUtils.newInstance(newClass, job);
        CombineContext<K, V> context = new CombineContext<>(job, task, groups, combined, reporter);
        reducer.run(new WrappedReducer<K, V, K, V>().getReducerContext(context));
        inputCounter.increment(groups.passed());
    }

    @SuppressWarnings("unchecked") // What it writes is checked.
    private void runOld(KeyGroups<K, V> groups, Output combined) throws IOException {
        Iterator<V> values = new Iterator<>() {
            @Override
            public boolean hasNext() {
                return groups.hasValue();
            }

            @Override
            public V next() {
                reporter.progress();
                try {
                    return groups.nextValue();
                } catch (IOException e) {
                    throw new UncheckedIOException("Cannot read the combiner's next value", e);
                }
            }
        };
        try (var reducer = (org.apache.hadoop.mapred.Reducer<K, V, K, V>) ReflectionUtils.newInstance(oldClass, job)) {
            while (groups.nextKey()) {
                reducer.reduce(groups.readKey(), values, combined, reporter);
            }
        }
        // The old API counts only the values that the combiner asked for.
        inputCounter.increment(groups.passed() - groups.skipped());
    }

    private final class Output extends RecordWriter<K, V> implements OutputCollector<K, V> {
        private final SpillWriter writer;

        private final long recordsBefore;

        Output(SpillWriter writer) {
            this.writer = writer;
            recordsBefore = writer.records();
        }

        synchronized void count() {
            outputCounter.increment(writer.records() - recordsBefore);
        }

        /** Locks as Hadoop's does, since a combiner may write from threads of its own. */
        @Override
        public synchronized void collect(K key, V value) throws IOException {
            output.checkClasses(key, value, "combiner");
            sink.clear();
            keyWriter.write(key);
            int keyLength = sink.size();
            valueWriter.write(value);
            writer.append(sink.bytes(), 0, keyLength, sink.size() - keyLength);
        }

        @Override
        public void write(K key, V value) throws IOException {
            collect(key, value);
        }

        @Override
        public void close(TaskAttemptContext context) {}
    }
}
