package io.millrace.tuning.sort;

import java.io.IOException;
import java.lang.invoke.VarHandle;

/**
 * A few hundred serialised records on their way to the store, which takes them together so that their cache misses
 * overlap. One thread adds, while another may read the records below {@link #size()}.
 */
final class RecordBatch<K, V> {
    static final int MOST_RECORDS = 256;

    /** A batch is full at this size, so only its last record can be larger. */
    static final int FULL_BYTES = 16 << 10;

    private final ByteSink sink = new ByteSink();
    private final Serial.Writer<K> keys;
    private final Serial.Writer<V> values;
    private final int[] starts = new int[MOST_RECORDS + 1];
    private final int[] valueStarts = new int[MOST_RECORDS];
    private final int[] partitions = new int[MOST_RECORDS];
    /** The adding thread's own copy of the size. */
    private int added;

    private volatile int size;

    RecordBatch(MapOutput<K, V> output) throws IOException {
        keys = output.keys().writerTo(sink);
        values = output.values().writerTo(sink);
    }

    /** Returns whether the batch is now full. */
    boolean add(K key, V value, int partition) throws IOException {
        int record = added;
        // Drops what a serialiser wrote before it threw, in case the mapper carries on.
        sink.truncate(starts[record]);
        keys.write(key);
        valueStarts[record] = sink.size();
        values.write(value);
        partitions[record] = partition;
        starts[++record] = sink.size();
        added = record;
        size = record;
        return record == MOST_RECORDS || sink.size() >= FULL_BYTES;
    }

    void clear() {
        sink.clear();
        added = 0;
        size = 0;
    }

    int size() {
        return size;
    }

    byte[] bytes() {
        byte[] bytes = sink.bytes();
        VarHandle.acquireFence();
        return bytes;
    }

    /** Where a record's key starts, and the previous record's value ends. */
    int start(int record) {
        return starts[record];
    }

    int valueStart(int record) {
        return valueStarts[record];
    }

    int partition(int record) {
        return partitions[record];
    }
}
