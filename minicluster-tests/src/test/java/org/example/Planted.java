package org.example;

import java.io.IOException;
import java.util.List;
import java.util.StringTokenizer;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/**
 * Word counts with faults to order. After the folder of their inputs, each argument is a job: its name, its input and its
 * settings, separated by spaces. It prints each job's name and id.
 */
@SuppressWarnings("SameNameButDifferent") // Hadoop names both contexts alike.
public final class Planted extends Configured implements Tool {
    public static final class Maps extends Mapper<Object, Text, Text, Text> {
        private final Text word = new Text();
        private Text one;
        private Work work;

        @Override
        protected void setup(Context context) {
            Configuration conf = context.getConfiguration();
            one = new Text(" ".repeat(conf.getInt("padding", 0)) + "1");
            boolean first = context.getTaskAttemptID().getTaskID().getId() == 0;
            work = new Work(conf.getLong("map-micros", 0) + (first ? conf.getLong("first-map-micros", 0) : 0));
            long until = System.currentTimeMillis() + conf.getLong("gc-millis", 0);
            while (System.currentTimeMillis() < until) {
                System.gc();
            }
        }

        @Override
        protected void map(Object offset, Text line, Context context) throws IOException, InterruptedException {
            for (StringTokenizer words = new StringTokenizer(line.toString()); words.hasMoreTokens(); ) {
                work.step();
                word.set(words.nextToken());
                context.write(word, one);
            }
        }
    }

    public static final class Sums extends Reducer<Text, Text, Text, Text> {
        private Work work;

        @Override
        protected void setup(Context context) {
            work = new Work(context.getConfiguration().getLong("reduce-micros", 0));
        }

        @Override
        protected void reduce(Text word, Iterable<Text> counts, Context context)
                throws IOException, InterruptedException {
            long sum = 0;
            for (Text count : counts) {
                work.step();
                sum += Long.parseLong(count.toString().strip());
            }
            context.write(word, new Text(Long.toString(sum)));
        }
    }

    /** Takes this long for each record, however quick the machine is. */
    private static final class Work {
        private final long micros;
        private long owed;

        Work(long micros) {
            this.micros = micros;
        }

        void step() throws InterruptedException {
            owed += micros;
            if (owed >= 20_000) {
                Thread.sleep(owed / 1000);
                owed = 0;
            }
        }
    }

    public static void main(String[] args) throws Exception {
        System.exit(ToolRunner.run(new Planted(), args));
    }

    @Override
    public int run(String[] args) throws Exception {
        for (String order : List.of(args).subList(1, args.length)) {
            List<String> words = List.of(order.split(" ", -1));
            Job job = Job.getInstance(getConf(), words.get(0));
            Configuration conf = job.getConfiguration();
            words.stream().skip(2).map(word -> word.split("=", 2)).forEach(pair -> conf.set(pair[0], pair[1]));
            job.setJarByClass(Planted.class);
            job.setMapperClass(Maps.class);
            job.setReducerClass(Sums.class);
            if (conf.getBoolean("combine", false)) {
                job.setCombinerClass(Sums.class);
            }
            job.setOutputKeyClass(Text.class);
            job.setOutputValueClass(Text.class);
            FileInputFormat.addInputPath(job, new Path(args[0], words.get(1)));
            FileOutputFormat.setOutputPath(job, new Path(args[0], "out/" + UUID.randomUUID()));
            job.submit();
            System.out.println(words.get(0) + " " + job.getJobID());
            if (conf.getBoolean("wait", true) && !job.waitForCompletion(false)) {
                return 1;
            }
        }
        return 0;
    }
}
