package org.example;

import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobCounter;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskReport;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.hadoop.util.ThreadUtil;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/**
 * A job that passes lines on, and whose last tasks take a tenth of a second over each. It prints the attempts that it
 * launched beyond one a task, and the milliseconds by which the last of those tasks ended after the one before.
 */
@SuppressWarnings("SameNameButDifferent") // Hadoop names both contexts alike.
public final class Sleeper extends Configured implements Tool {
    public static final int MILLIS_PER_LINE = 100;

    /** The first attempt of task 0 takes this many times as long. */
    public static final String SLOWDOWN = "sleeper.slowdown";

    public static final String REDUCERS = "sleeper.reducers";

    /** If true, cleaning up after a killed attempt outlasts the job, as it may on a sick node. */
    public static final String SLOW_ABORT = "sleeper.slow-abort";

    public static final class SlowToAbort extends TextOutputFormat<Text, NullWritable> {
        @Override
        public synchronized OutputCommitter getOutputCommitter(TaskAttemptContext context) throws IOException {
            return new FileOutputCommitter(getOutputPath(context), context) {
                @Override
                public void abortTask(TaskAttemptContext killed) throws IOException {
                    ThreadUtil.sleepAtLeastIgnoreInterrupts(60_000);
                    super.abortTask(killed);
                }
            };
        }
    }

    public static final class Maps extends Mapper<LongWritable, Text, Text, NullWritable> {
        @Override
        protected void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
            if (context.getNumReduceTasks() == 0) {
                work(context);
            }
            context.write(line, NullWritable.get());
        }
    }

    public static final class Reduces extends Reducer<Text, NullWritable, Text, NullWritable> {
        @Override
        protected void reduce(Text line, Iterable<NullWritable> values, Context context)
                throws IOException, InterruptedException {
            work(context);
            context.write(line, NullWritable.get());
        }
    }

    public static void main(String[] args) throws Exception {
        System.exit(ToolRunner.run(new Sleeper(), args));
    }

    private static void work(TaskAttemptContext context) throws InterruptedException {
        boolean slow = context.getTaskAttemptID().getId() == 0
                && context.getTaskAttemptID().getTaskID().getId() == 0;
        Thread.sleep(MILLIS_PER_LINE * (slow ? context.getConfiguration().getLong(SLOWDOWN, 1) : 1));
    }

    @Override
    public int run(String[] args) throws Exception {
        Job job = Job.getInstance(getConf(), "sleeper");
        job.setJarByClass(Sleeper.class);
        job.setMapperClass(Maps.class);
        job.setReducerClass(Reduces.class);
        job.setNumReduceTasks(getConf().getInt(REDUCERS, 0));
        job.setOutputKeyClass(Text.class);
        job.setOutputValueClass(NullWritable.class);
        if (getConf().getBoolean(SLOW_ABORT, false)) {
            job.setOutputFormatClass(SlowToAbort.class);
        }
        FileInputFormat.addInputPath(job, new Path(args[0]));
        FileOutputFormat.setOutputPath(job, new Path(args[1]));
        job.submit();
        System.err.println(job.getJobID().toString().replace("job", "application") + " " + job.getTrackingURL());
        if (!job.waitForCompletion(false)) {
            return 1;
        }
        boolean mapOnly = job.getNumReduceTasks() == 0;
        long[] ends = Arrays.stream(job.getTaskReports(mapOnly ? TaskType.MAP : TaskType.REDUCE))
                .mapToLong(TaskReport::getFinishTime)
                .sorted()
                .toArray();
        long launched = job.getCounters()
                .findCounter(mapOnly ? JobCounter.TOTAL_LAUNCHED_MAPS : JobCounter.TOTAL_LAUNCHED_REDUCES)
                .getValue();
        System.out.println((launched - ends.length) + " " + (ends[ends.length - 1] - ends[ends.length - 2]));
        return 0;
    }
}
