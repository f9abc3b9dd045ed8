package io.millrace.combiners.fold;

import java.io.IOException;
import java.util.Iterator;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Reducer;
import org.jspecify.annotations.Nullable;

/** The combiner, for both APIs, of a job that has a {@link ValueFold}. In any other job it changes nothing. */
public final class FoldCombiner<K, V> extends Reducer<K, V, K, V>
        implements org.apache.hadoop.mapred.Reducer<K, V, K, V> {
    /** The old API's key for a combiner. If both are set, Hadoop takes this one. */
    public static final String OLD_API_KEY = "mapred.combiner.class";

    private @Nullable ValueFold fold;

    public FoldCombiner() {}

    /** The name of the combiner that the job's tasks run. */
    public static Optional<String> combinerOf(Configuration job) {
        return Optional.ofNullable(job.getTrimmed(OLD_API_KEY, job.getTrimmed(MRJobConfig.COMBINE_CLASS_ATTR)));
    }

    public static boolean isCombinerOf(Configuration job) {
        return combinerOf(job).filter(FoldCombiner.class.getName()::equals).isPresent();
    }

    private interface Output<V, E extends Exception> {
        void write(V value) throws IOException, E;
    }

    @Override
    protected void setup(Reducer<K, V, K, V>.Context context) {
        fold = ValueFold.of(context.getConfiguration()).orElse(null);
    }

    @Override
    public void configure(JobConf job) {
        fold = ValueFold.of(job).orElse(null);
    }

    @Override
    protected void reduce(K key, Iterable<V> values, Reducer<K, V, K, V>.Context context)
            throws IOException, InterruptedException {
        this.<InterruptedException>combine(values.iterator(), value -> context.write(key, value));
    }

    @Override
    public void reduce(K key, Iterator<V> values, OutputCollector<K, V> output, Reporter reporter) throws IOException {
        this.<IOException>combine(values, value -> output.collect(key, value));
    }

    private <E extends Exception> void combine(Iterator<V> values, Output<V, E> output) throws IOException, E {
        if (fold == null) {
            while (values.hasNext()) {
                output.write(values.next());
            }
            return;
        }
        ValueKind kind = fold.kind();
        V value = values.next();
        long partial = kind.get(value);
        while (values.hasNext()) {
            value = values.next();
            long number = kind.get(value);
            if (fold.canMerge(partial, number)) {
                partial = fold.merge(partial, number);
            } else {
                kind.set(value, partial);
                output.write(value);
                partial = number;
            }
        }
        kind.set(value, partial);
        output.write(value);
    }

    @Override
    public void close() {}
}
