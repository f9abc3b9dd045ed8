package io.millrace.benchmarks;

import java.io.IOException;
import java.util.StringTokenizer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.GenericOptionsParser;

/** A user's program: a word count that sets no combiner. {@link JobJar} packs it in a jar of its own. */
public final class WordCountWithoutCombiner {
    private WordCountWithoutCombiner() {}

    public static void main(String[] arguments) throws Exception {
        Configuration conf = new Configuration();
        String[] paths = new GenericOptionsParser(conf, arguments).getRemainingArgs();
        Job job = Job.getInstance(conf, "word count without a combiner");
        job.setJarByClass(WordCountWithoutCombiner.class);
        job.setMapperClass(Split.class);
        job.setReducerClass(Sum.class);
        job.setOutputKeyClass(Text.class);
        job.setOutputValueClass(IntWritable.class);
        FileInputFormat.addInputPath(job, new Path(paths[0]));
        FileOutputFormat.setOutputPath(job, new Path(paths[1]));
        System.exit(job.waitForCompletion(true) ? 0 : 1);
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
