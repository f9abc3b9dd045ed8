package org.example;

import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.lib.LongSumReducer;
import org.apache.hadoop.mapred.lib.TokenCountMapper;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.map.TokenCounterMapper;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** Three jobs over words: a sum with a threshold, a count that copies its configuration, and a sum in the old API. */
public final class WithoutCombiners {
    private WithoutCombiners() {}

    public static final class Frequent extends Reducer<Text, IntWritable, Text, Text> {
        @Override
        protected void reduce(Text word, Iterable<IntWritable> counts, Context context)
                throws IOException, InterruptedException {
            long sum = 0;
            for (IntWritable count : counts) {
                sum += count.get();
            }
            if (sum > 100) {
                context.write(word, new Text(sum + " times"));
            }
        }
    }

    public static final class Count extends Reducer<Text, IntWritable, Text, Text> {
        @Override
        protected void reduce(Text word, Iterable<IntWritable> counts, Context context)
                throws IOException, InterruptedException {
            int records = 0;
            for (IntWritable unused : counts) {
                records++;
            }
            context.write(word, new Text(records + " records"));
        }
    }

    public static void main(String[] args) throws Exception {
        Job frequent = Job.getInstance();
        frequent.setJarByClass(WithoutCombiners.class);
        frequent.setMapperClass(TokenCounterMapper.class);
        frequent.setReducerClass(Frequent.class);
        frequent.setOutputKeyClass(Text.class);
        frequent.setMapOutputValueClass(IntWritable.class);
        FileInputFormat.setInputPaths(frequent, args[0]);
        FileOutputFormat.setOutputPath(frequent, new Path(args[1], "frequent"));
        frequent.waitForCompletion(true);

        Job count = Job.getInstance(frequent.getConfiguration());
        count.setJarByClass(WithoutCombiners.class);
        count.setReducerClass(Count.class);
        FileOutputFormat.setOutputPath(count, new Path(args[1], "count"));
        count.waitForCompletion(true);

        JobConf old = new JobConf(WithoutCombiners.class);
        old.setMapperClass(TokenCountMapper.class);
        old.setReducerClass(LongSumReducer.class);
        old.setOutputKeyClass(Text.class);
        old.setOutputValueClass(LongWritable.class);
        old.setNumMapTasks(1);
        org.apache.hadoop.mapred.FileInputFormat.setInputPaths(old, args[0]);
        org.apache.hadoop.mapred.FileOutputFormat.setOutputPath(old, new Path(args[1], "old"));
        JobClient.runJob(old);
    }
}
