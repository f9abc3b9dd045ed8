package io.millrace.jobs.internal;

import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** Supplies Hadoop's committer. Tasks write their files into its work folder themselves, so no record passes here. */
public final class StageOutputFormat extends FileOutputFormat<NullWritable, NullWritable> {
    @Override
    public RecordWriter<NullWritable, NullWritable> getRecordWriter(TaskAttemptContext context) {
        return new RecordWriter<>() {
            @Override
            public void write(NullWritable key, NullWritable value) {
                throw new UnsupportedOperationException("stages write batches, not records");
            }

            @Override
            public void close(TaskAttemptContext ignored) {}
        };
    }
}
