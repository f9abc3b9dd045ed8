package io.millrace.jobs.internal;

import io.millrace.columnar.shuffle.ShuffleKey;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.mapreduce.Partitioner;

/** Sends a block to the reducer that its key names. */
public final class BlockPartitioner extends Partitioner<LongWritable, BytesWritable> {
    @Override
    public int getPartition(LongWritable key, BytesWritable block, int reducers) {
        return ShuffleKey.reducer(key.get());
    }
}
