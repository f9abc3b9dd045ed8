package io.millrace.jobs.internal;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** Gives Hadoop the splits that the driver planned, and their progress. A map reads its split itself. */
public final class StageInputFormat extends InputFormat<NullWritable, NullWritable> {
    /** Hadoop asks for splits on the submitting thread. In the configuration they would travel to every task. */
    static final ThreadLocal<List<? extends MapSplit>> PLANNED = new ThreadLocal<>();

    @Override
    public List<InputSplit> getSplits(JobContext context) {
        return new ArrayList<>(requireNonNull(PLANNED.get(), "submit through StageJob"));
    }

    @Override
    public RecordReader<NullWritable, NullWritable> createRecordReader(InputSplit split, TaskAttemptContext context) {
        return new RecordReader<>() {
            @Override
            public void initialize(InputSplit same, TaskAttemptContext ignored) {}

            @Override
            public boolean nextKeyValue() {
                return true;
            }

            @Override
            public NullWritable getCurrentKey() {
                return NullWritable.get();
            }

            @Override
            public NullWritable getCurrentValue() {
                return NullWritable.get();
            }

            @Override
            public float getProgress() {
                return ((MapSplit) split).progress();
            }

            @Override
            public void close() {}
        };
    }
}
