package io.millrace.tuning.merge;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapReduceBase;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapred.ShuffleConsumerPlugin;
import org.apache.hadoop.mapred.lib.NLineInputFormat;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/**
 * A local job of seeded random records. Each value starts with the number of its map, and the reducer writes a line for
 * each value and an empty one after each group.
 */
final class ShuffleJob {
    static final String SEED = "test.seed";
    static final String RECORDS = "test.records";

    /** The output, as groups of lines in the order written, and the job's counters. */
    record Result(boolean succeeded, List<List<String>> groups, Counters counters) {}

    private ShuffleJob() {}

    static JobConf configure(int maps, int reducers, boolean newApi, Path folder) throws IOException {
        Path input = Files.write(
                folder.resolve("maps"),
                IntStream.range(0, maps).mapToObj(Integer::toString).toList());
        JobConf job = new JobConf();
        job.set("hadoop.tmp.dir", folder.resolve("tmp").toString());
        job.set(
                "mapreduce.jobtracker.staging.root.dir",
                folder.resolve("staging").toString());
        job.setInt("mapreduce.client.completion.pollinterval", 5);
        job.setInt(MRJobConfig.IO_SORT_MB, 1);
        job.setInputFormat(NLineInputFormat.class);
        NLineInputFormat.setInputPaths(job, input.toString());
        job.setMapperClass(RandomRecords.class);
        job.setMapOutputKeyClass(Text.class);
        job.setMapOutputValueClass(Text.class);
        job.setOutputKeyClass(Text.class);
        job.setOutputValueClass(NullWritable.class);
        job.setPartitionerClass(ByFirstLetter.class);
        job.setNumReduceTasks(reducers);
        job.setUseNewMapper(false);
        job.setUseNewReducer(newApi);
        if (newApi) {
            job.setClass(MRJobConfig.REDUCE_CLASS_ATTR, NewListing.class, Reducer.class);
        } else {
            job.setReducerClass(OldListing.class);
        }
        return job;
    }

    static Result run(JobConf conf, Class<?> shuffle, Path output) throws Exception {
        Job job = Job.getInstance(conf);
        job.getConfiguration().setClass(MRConfig.SHUFFLE_CONSUMER_PLUGIN, shuffle, ShuffleConsumerPlugin.class);
        job.getConfiguration().set(FileOutputFormat.OUTDIR, output.toString());
        boolean succeeded = job.waitForCompletion(false);
        List<List<String>> groups = new ArrayList<>();
        List<String> group = new ArrayList<>();
        for (int reducer = 0; succeeded && reducer < conf.getNumReduceTasks(); reducer++) {
            String name = String.format(conf.getUseNewReducer() ? "part-r-%05d" : "part-%05d", reducer);
            for (String line : Files.readAllLines(output.resolve(name))) {
                if (line.isEmpty()) {
                    groups.add(group);
                    group = new ArrayList<>();
                } else {
                    group.add(line);
                }
            }
        }
        return new Result(succeeded, groups, job.getCounters());
    }

    /** Keys share long prefixes and repeat. One map in five emits nothing, and a few values outgrow the read buffer. */
    public static final class RandomRecords extends MapReduceBase
            implements org.apache.hadoop.mapred.Mapper<LongWritable, Text, Text, Text> {
        private long seed;
        private int records;
        private int map;

        @Override
        public void configure(JobConf job) {
            seed = job.getLong(SEED, 0);
            records = job.getInt(RECORDS, 100);
            map = job.getInt(MRJobConfig.TASK_PARTITION, -1);
        }

        @Override
        public void map(LongWritable offset, Text line, OutputCollector<Text, Text> out, Reporter reporter)
                throws IOException {
            SplittableRandom random = new SplittableRandom(seed + map);
            for (int left = map % 5 == 3 ? 0 : records; left > 0; left--) {
                String key = "abé".charAt(random.nextInt(3)) + "-".repeat(random.nextInt(3) * 6) + random.nextInt(20);
                int padding = random.nextInt(1500) == 0 ? SegmentReader.BUFFER_BYTES + 1 : random.nextInt(200);
                out.collect(new Text(key), new Text((1000 + map) + ":" + left + "x".repeat(padding)));
            }
        }
    }

    /** Leaves reducers empty once there are more than three. */
    public static final class ByFirstLetter extends MapReduceBase
            implements org.apache.hadoop.mapred.Partitioner<Text, Text> {
        @Override
        public int getPartition(Text key, Text value, int partitions) {
            return key.charAt(0) % partitions;
        }
    }

    public static final class NewListing extends Reducer<Text, Text, Text, NullWritable> {
        @Override
        protected void reduce(Text key, Iterable<Text> values, Context context)
                throws IOException, InterruptedException {
            for (Text value : values) {
                context.write(new Text(key + " " + value), NullWritable.get());
            }
            context.write(new Text(), NullWritable.get());
        }
    }

    public static final class OldListing extends MapReduceBase
            implements org.apache.hadoop.mapred.Reducer<Text, Text, Text, NullWritable> {
        @Override
        public void reduce(Text key, Iterator<Text> values, OutputCollector<Text, NullWritable> out, Reporter reporter)
                throws IOException {
            while (values.hasNext()) {
                out.collect(new Text(key + " " + values.next()), NullWritable.get());
            }
            out.collect(new Text(), NullWritable.get());
        }
    }
}
