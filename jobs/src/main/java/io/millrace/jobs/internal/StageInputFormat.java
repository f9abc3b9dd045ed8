package io.millrace.jobs.internal;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchReader;
import io.millrace.formats.Split;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;

/** Gives Hadoop the splits that the driver planned, and gives a map one record for each batch. */
public final class StageInputFormat extends InputFormat<NullWritable, Batch> {
    /** Hadoop asks for splits on the submitting thread. In the configuration they would travel to every task. */
    static final ThreadLocal<List<StageSplit>> PLANNED = new ThreadLocal<>();

    @Override
    public List<InputSplit> getSplits(JobContext context) {
        return new ArrayList<>(requireNonNull(PLANNED.get(), "submit through StageJob"));
    }

    @Override
    public RecordReader<NullWritable, Batch> createRecordReader(InputSplit split, TaskAttemptContext context) {
        return new Batches(((StageSplit) split).split(), context.getConfiguration());
    }

    private static final class Batches extends RecordReader<NullWritable, Batch> {
        private final Split split;
        private final Configuration conf;
        private @Nullable BatchReader reader;
        private @Nullable Batch current;

        Batches(Split split, Configuration conf) {
            this.split = split;
            this.conf = conf;
        }

        /** Opening waits for the first read, where the mapper can report a failure to the driver. */
        @Override
        public void initialize(InputSplit ignored, TaskAttemptContext context) {}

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
}
