package io.millrace.jobs.internal;

import io.millrace.jobs.stage.StagePlan;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** Puts a stage's plan into a Hadoop job, and takes it out again in the tasks. */
public final class StageJob {
    /** Keys under this prefix pass from the driver to its tasks, and are not for users. */
    public static final String INTERNAL_PREFIX = "millrace.internal.";

    private static final String PLAN_KEY = INTERNAL_PREFIX + "plan";

    private StageJob() {}

    /** Returns the user's classes that the plan's tasks will load. */
    public static List<Class<?>> configure(Job job, StagePlan plan, Path outputFolder) throws IOException {
        Configuration conf = job.getConfiguration();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        List<Class<?>> userClasses = PlanBytes.write(plan, bytes);
        conf.set(PLAN_KEY, Base64.getEncoder().encodeToString(bytes.toByteArray()));
        job.setInputFormatClass(StageInputFormat.class);
        job.setMapperClass(StageMapper.class);
        job.setMapOutputKeyClass(LongWritable.class);
        job.setMapOutputValueClass(BytesWritable.class);
        job.setPartitionerClass(BlockPartitioner.class);
        job.setReducerClass(StageReducer.class);
        job.setNumReduceTasks(plan.reducers());
        job.setOutputFormatClass(StageOutputFormat.class);
        FileOutputFormat.setOutputPath(job, outputFolder);
        conf.setBoolean(FileOutputCommitter.SUCCESSFUL_JOB_OUTPUT_DIR_MARKER, false);
        return userClasses;
    }

    /** Turns a configured job into a single map, which is to be given a {@link WholeStageSplit}. */
    public static void runWhole(Job job) {
        job.setMapperClass(WholeStageMapper.class);
        job.setNumReduceTasks(0);
        job.getConfiguration().setInt(FileOutputCommitter.FILEOUTPUTCOMMITTER_ALGORITHM_VERSION, 1);
    }

    /** Submits the job with one map for each split. */
    public static void submit(Job job, List<? extends MapSplit> splits) throws IOException, InterruptedException {
        StageInputFormat.PLANNED.set(splits);
        try {
            job.submit();
        } catch (ClassNotFoundException missing) {
            throw new IOException("Hadoop cannot load a class of the job", missing);
        } finally {
            StageInputFormat.PLANNED.remove();
        }
    }

    static StagePlan plan(Configuration conf) throws IOException {
        return PlanBytes.fromBytes(Base64.getDecoder().decode(conf.getRaw(PLAN_KEY)), StagePlan.class);
    }
}
