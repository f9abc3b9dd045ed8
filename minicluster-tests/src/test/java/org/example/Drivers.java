package org.example;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.InvalidInputException;
import org.apache.hadoop.mapreduce.lib.map.TokenCounterMapper;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;
import org.slf4j.LoggerFactory;

/** A user's program that is no {@code Tool}. Its arguments are a way to behave, an input, and a folder for outputs. */
public final class Drivers {
    private final Path input;
    private final Path outputs;

    private Drivers(String input, String outputs) {
        this.input = new Path(input);
        this.outputs = new Path(outputs);
    }

    public static void main(String[] args) throws Exception {
        if (args[0].equals("describe")) {
            describe(args);
            return;
        }
        Drivers drivers = new Drivers(args[1], args[2]);
        switch (args[0]) {
            case "exit" -> System.exit(drivers.job(new Configuration(), "1").waitForCompletion(false) ? 7 : 8);
            case "throw" -> {
                drivers.job(new Configuration(), "1").waitForCompletion(false);
                throw new IllegalStateException("the totals are off");
            }
            case "copy" -> drivers.copyConfiguration();
            case "threads" -> drivers.leaveThreadsRunning();
            case "careless" -> drivers.ignoreFailure();
            case "leave" -> {
                drivers.endless().submit();
                System.exit(0);
            }
            default -> throw new IllegalArgumentException(args[0]);
        }
    }

    private static void describe(String[] args) throws Exception {
        LoggerFactory.getLogger(Drivers.class).info("the program's own log");
        System.out.println("args " + List.of(args));
        System.out.println("colour " + new Configuration().get("colour"));
        System.out.println(
                "files " + FileSystem.getLocal(new Configuration()).getClass().getSimpleName());
        for (String name : List.of(
                "com.google.common.base.Ascii",
                "com.fasterxml.jackson.core.Version",
                "org.apache.calcite.rel.RelNode")) {
            try {
                System.out.println(name + " "
                        + Class.forName(name)
                                .getProtectionDomain()
                                .getCodeSource()
                                .getLocation());
            } catch (ClassNotFoundException e) {
                System.out.println(name + " missing");
            }
        }
        System.out.write(Drivers.class.getResourceAsStream("/note.txt").readAllBytes());
        System.out.flush();
    }

    /** Each job starts from the configuration of the one before, and the first fails in mid-submission. */
    private void copyConfiguration() throws Exception {
        Job missing = job(new Configuration(), "0");
        FileInputFormat.setInputPaths(missing, input.suffix(".missing"));
        try {
            missing.submit();
        } catch (InvalidInputException expected) {
            System.out.println("no input");
        }
        Job first = job(missing.getConfiguration(), "1");
        first.waitForCompletion(false);
        Configuration left = first.getConfiguration();
        for (String key : List.of(MRJobConfig.MAP_OUTPUT_COLLECTOR_CLASS_ATTR, MRJobConfig.IO_SORT_MB, "tmpjars")) {
            System.out.println(key + " " + left.get(key));
        }
        System.exit(job(left, "2").waitForCompletion(false) ? 0 : 1);
    }

    /** Main returns at once. One job comes from a thread of the common pool, whose class loader is the JVM's. */
    private void leaveThreadsRunning() {
        new Thread(() -> {
                    ForkJoinTask<Boolean> pooled = ForkJoinPool.commonPool()
                            .submit(() -> job(new Configuration(), "1").waitForCompletion(false));
                    ForkJoinTask<Boolean> own = ForkJoinTask.adapt(
                            () -> job(new Configuration(), "2").waitForCompletion(false));
                    System.out.println(own.invoke() && pooled.join());
                })
                .start();
    }

    private void ignoreFailure() throws Exception {
        try {
            endless().waitForCompletion(false);
        } catch (IOException ignored) {
            // That is the point.
        }
        Files.createFile(java.nio.file.Path.of("went-on"));
        System.exit(0);
    }

    private Job endless() throws IOException {
        Job job = job(new Configuration(), "1");
        job.setMapperClass(Sleeper.class);
        return job;
    }

    private Job job(Configuration conf, String name) throws IOException {
        Job job = Job.getInstance(conf, "count " + name);
        job.setJarByClass(Drivers.class);
        job.setMapperClass(TokenCounterMapper.class);
        job.setReducerClass(IntSumReducer.class);
        job.setNumReduceTasks(1);
        job.setOutputKeyClass(Text.class);
        job.setOutputValueClass(IntWritable.class);
        FileInputFormat.setInputPaths(job, input);
        FileOutputFormat.setOutputPath(job, new Path(outputs, name));
        return job;
    }

    /** Ends only when it is killed. */
    public static final class Sleeper extends Mapper<LongWritable, Text, Text, IntWritable> {
        @Override
        protected void map(LongWritable offset, Text line, Context context) throws InterruptedException {
            Thread.sleep(Long.MAX_VALUE);
        }
    }
}
