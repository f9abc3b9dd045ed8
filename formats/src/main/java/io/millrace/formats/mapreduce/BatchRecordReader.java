package io.millrace.formats.mapreduce;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchReader;
import io.millrace.formats.Split;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;

/** Gives a map one record for each batch. */
final class BatchRecordReader extends RecordReader<NullWritable, Batch> {

    private final Split split;
    private final Configuration conf;
    private @Nullable BatchReader reader;
    private @Nullable Batch current;

    BatchRecordReader(Split split, Configuration conf) {
        this.split = split;
        this.conf = conf;
    }

    /** Opening waits for the first read, where a mapper can catch its failure. */
    @Override
    public void initialize(InputSplit sameSplit, TaskAttemptContext context) {}

    @Override
    public boolean nextKeyValue() throws IOException {
        if (reader == null) {
            reader = split.open(conf);
        }
        current = reader.next();
        return current != null;
    }

    @Override
    public NullWritable getCurrentKey() {
        return NullWritable.get();
    }

    @Override
    public Batch getCurrentValue() {
        return requireNonNull(current);
    }

    @Override
    public float getProgress() {
        return reader == null ? 0 : (float) reader.progress();
    }

    @Override
    public void close() throws IOException {
        if (reader != null) {
            reader.close();
        }
    }
}
