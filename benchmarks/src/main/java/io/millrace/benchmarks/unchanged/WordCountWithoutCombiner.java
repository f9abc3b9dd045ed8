package io.millrace.benchmarks.unchanged;

import java.io.IOException;
import java.util.StringTokenizer;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** A user's program: a word count that sets no combiner. {@link JobJar} packs it in a jar of its own. */
public final class WordCountWithoutCombiner extends Configured implements Tool {
    private WordCountWithoutCombiner() {}

    public static void main(String[] arguments) throws Exception {
        System.exit(ToolRunner.run(new WordCountWithoutCombiner(), arguments));
    }

    @Override
    public int run(String[] paths) throws Exception {
        Job job = Job.getInstance(getConf(), "word count without a combiner");
        job.setJarByClass(WordCountWithoutCombiner.class);
        job.setMapperClass(Split.class);
        job.setReducerClass(Sum.class);
        job.setOutputKeyClass(Text.class);
        job.setOutputValueClass(IntWritable.class);
        FileInputFormat.addInputPath(job, new Path(paths[0]));
        FileOutputFormat.setOutputPath(job, new Path(paths[1]));
        return job.waitForCompletion(true) ? 0 : 1;
    }

    /** Emits each word with a count of one. */
    public static final class Split extends Mapper<Object, Text, Text, IntWritable> {
        private final Text word = new Text();
        private final IntWritable one = new IntWritable(1);

        public Split() {}

        @Override
        protected void map(Object offset, Text line, Mapper<Object, Text, Text, IntWritable>.Context context)
                throws IOException, InterruptedException {
            for (StringTokenizer words = new StringTokenizer(line.toString()); words.hasMoreTokens(); ) {
                word.set(words.nextToken());
                context.write(word, one);
            }
        }
    }

    /** Adds up a word's counts. */
    public static final class Sum extends Reducer<Text, IntWritable, Text, IntWritable> {
        private final IntWritable total = new IntWritable();

        public Sum() {}

        @Override
        protected void reduce(
                Text word, Iterable<IntWritable> counts, Reducer<Text, IntWritable, Text, IntWritable>.Context context)
                throws IOException, InterruptedException {
            int sum = 0;
            for (IntWritable count : counts) {
                sum += count.get();
            }
            total.set(sum);
            context.write(word, total);
        }
    }
}
