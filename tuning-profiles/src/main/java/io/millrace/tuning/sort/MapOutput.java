package io.millrace.tuning.sort;

import java.io.IOException;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.DefaultCodec;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/** What a job says of its map output. */
record MapOutput<K, V>(
        Serial<K> keys,
        Serial<V> values,
        KeyOrder order,
        @Nullable ByteFold fold,
        int partitions,
        @Nullable CompressionCodec codec) {

    @SuppressWarnings("unchecked") // Each record's classes are checked as it arrives.
    static <K, V> MapOutput<K, V> of(JobConf job) throws IOException {
        SerializationFactory factory = new SerializationFactory(job);
        Class<K> keyClass = (Class<K>) job.getMapOutputKeyClass();
        KeyOrder order = KeyOrder.of(keyClass, job.getOutputKeyComparator());
        return new MapOutput<>(
                new Serial<>(keyClass, factory),
                new Serial<>((Class<V>) job.getMapOutputValueClass(), factory),
                order,
                ByteFold.of(job, order),
                job.getNumReduceTasks(),
                job.getCompressMapOutput()
                        ? ReflectionUtils.newInstance(job.getMapOutputCompressorClass(DefaultCodec.class), job)
                        : null);
    }

    /** Refuses a subclass too, as Hadoop does: the reducer could not read it. */
    void checkClasses(K key, V value, String source) throws IOException {
        if (key.getClass() != keys.type()) {
            throw mismatch("key", source, keys.type(), key.getClass());
        }
        if (value.getClass() != values.type()) {
            throw mismatch("value", source, values.type(), value.getClass());
        }
    }

    private static IOException mismatch(String part, String source, Class<?> expected, Class<?> received) {
        return new IOException("Type mismatch in " + part + " from " + source + ": expected " + expected.getName()
                + ", received " + received.getName());
    }
}
