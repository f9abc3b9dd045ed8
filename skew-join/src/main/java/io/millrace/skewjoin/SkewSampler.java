package io.millrace.skewjoin;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.type.DataType;
import io.millrace.core.ByteSize;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.jspecify.annotations.Nullable;

/** Samples the join keys of one input of a hand-written job, in the driver, for {@link SkewPartitioner}. */
public final class SkewSampler {
    /** Files are cut into about this many splits, and each gives a run of records from its start. */
    private static final int RUNS = 320;

    private SkewSampler() {}

    /** Finds a record's join key, as the mapper does. */
    @FunctionalInterface
    public interface KeyOf<K, V> {
        /** Null for a record that the mapper drops. The result may be one reused object. */
        @Nullable
        Writable apply(K key, V value) throws IOException;
    }

    /**
     * Reads as many records as the job's number of reducers calls for, from all over the input. A file that cannot be
     * split is judged by its start. The job is not changed.
     */
    public static <K, V> KeySample sample(Job job, FileInputFormat<K, V> format, KeyOf<K, V> keyOf, Path... inputs)
            throws IOException, InterruptedException {
        Job probe = Job.getInstance(job.getConfiguration());
        FileInputFormat.setInputPaths(probe, inputs);
        long totalBytes = length(format.getSplits(probe));
        FileInputFormat.setMinInputSplitSize(probe, 1);
        FileInputFormat.setMaxInputSplitSize(probe, Math.max(totalBytes / RUNS, 4 * ByteSize.KIB));
        List<InputSplit> splits = format.getSplits(probe);
        int runs = Math.min(splits.size(), 2 * RUNS);
        List<InputSplit> chosen = IntStream.range(0, runs)
                .mapToObj(run -> splits.get((int) ((long) run * splits.size() / runs)))
                .toList();

        double chosenBytes = (double) Math.max(length(chosen), 1);
        TaskAttemptContext context = new TaskAttemptContextImpl(probe.getConfiguration(), new TaskAttemptID());
        List<byte[]> keys = new ArrayList<>();
        DataOutputBuffer bytes = new DataOutputBuffer();
        long sampledRecords = 0;
        double allRecords = 0;
        for (InputSplit split : chosen) {
            double quota =
                    Math.max(1, KeySample.rowsWanted(job.getNumReduceTasks()) * (split.getLength() / chosenBytes));
            try (RecordReader<K, V> reader = format.createRecordReader(split, context)) {
                reader.initialize(split, context);
                int records = 0;
                for (; records < quota && reader.nextKeyValue(); records++) {
                    Writable key = keyOf.apply(reader.getCurrentKey(), reader.getCurrentValue());
                    if (key != null) {
                        bytes.reset();
                        key.write(bytes);
                        keys.add(Arrays.copyOf(bytes.getData(), bytes.getLength()));
                    }
                }
                sampledRecords += records;
                // A reader that moves a block at a time may show no progress yet.
                float progress = records < quota ? 1 : reader.getProgress();
                allRecords += progress > 0 ? records / (double) progress : records;
            }
        }
        double scale = allRecords * ((double) totalBytes / chosenBytes) / (double) Math.max(sampledRecords, 1);
        Batch batch = new Batch(keys.size(), List.of(Values.column(DataType.BINARY, keys)));
        return new KeySample(List.of(batch), Math.max(1, scale), Math.max(runs, RUNS), false);
    }

    private static long length(List<InputSplit> splits) throws IOException, InterruptedException {
        long bytes = 0;
        for (InputSplit split : splits) {
            bytes += split.getLength();
        }
        return bytes;
    }
}
