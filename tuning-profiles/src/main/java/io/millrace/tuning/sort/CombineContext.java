package io.millrace.tuning.sort;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.ReduceContext;
import org.apache.hadoop.mapreduce.StatusReporter;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.task.TaskInputOutputContextImpl;
import org.jspecify.annotations.Nullable;

/** What a new-API combiner sees. Hadoop's own context copies, reads and compares the key again for every value. */
final class CombineContext<K, V> extends TaskInputOutputContextImpl<K, V, K, V> implements ReduceContext<K, V, K, V> {
    private final KeyGroups<K, V> groups;
    private final Values values = new Values();
    private final Iterable<V> iterable = new Iterable<>() {
        @Override
        public Iterator<V> iterator() {
            return values;
        }
    };

    private @Nullable K key;
    private @Nullable V value;
    /** Whether the iterator has yet to give the current value. */
    private boolean valueIsPending;
    /** A combiner may change the key in order to write it, and Hadoop would put it right with the next value. */
    private boolean keyMayHaveChanged;

    private KeyGroups.@Nullable Mark mark;

    CombineContext(
            Configuration job,
            TaskAttemptID task,
            KeyGroups<K, V> groups,
            RecordWriter<K, V> output,
            StatusReporter reporter) {
        super(job, task, output, null, reporter);
        this.groups = groups;
    }

    @Override
    public boolean nextKey() throws IOException {
        mark = null;
        valueIsPending = groups.nextKey();
        if (valueIsPending) {
            keyMayHaveChanged = false;
            key = groups.readKey();
            value = groups.nextValue();
            progress();
        }
        return valueIsPending;
    }

    @Override
    public boolean nextKeyValue() throws IOException {
        if (groups.hasValue()) {
            valueIsPending = false;
            advance();
            return true;
        }
        if (!nextKey()) {
            key = null;
            value = null;
        }
        return valueIsPending;
    }

    private V advance() throws IOException {
        if (keyMayHaveChanged) {
            keyMayHaveChanged = false;
            key = groups.readKey();
        }
        V next = groups.nextValue();
        if (next != value) {
            value = next;
        }
        return next;
    }

    @Override
    public @Nullable K getCurrentKey() {
        return key;
    }

    @Override
    public @Nullable V getCurrentValue() {
        return value;
    }

    @Override
    public Iterable<V> getValues() {
        return iterable;
    }

    @Override
    public void write(K writtenKey, V writtenValue) throws IOException, InterruptedException {
        keyMayHaveChanged = true;
        super.write(writtenKey, writtenValue);
    }

    private final class Values implements ValueIterator<V> {
        @Override
        public boolean hasNext() {
            return valueIsPending || groups.hasValue();
        }

        @Override
        public V next() {
            if (valueIsPending) {
                valueIsPending = false;
                return requireNonNull(value);
            }
            try {
                return advance();
            } catch (IOException e) {
                throw new UncheckedIOException("Cannot read the combiner's next value", e);
            }
        }

        @Override
        public void mark() {
            // Between a reset and the next value, the mark is still the current value.
            if (mark == null || groups.hasReadSince(mark)) {
                mark = groups.mark();
            }
        }

        @Override
        public void reset() throws IOException {
            if (mark == null) {
                throw new IOException("Reset called without a previous mark");
            }
            valueIsPending = false;
            groups.returnTo(mark);
        }

        @Override
        public void clearMark() {
            mark = null;
        }

        @Override
        public void resetBackupStore() {
            mark = null;
        }
    }
}
