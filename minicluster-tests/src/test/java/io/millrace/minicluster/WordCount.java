package io.millrace.minicluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.SnappyCodec;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.map.TokenCounterMapper;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;
import org.apache.hadoop.util.ReflectionUtils;

/** The result of a word count that is made of Hadoop's own classes alone. */
record WordCount(long maps, long lines, String output) {
    static final int HDFS_BLOCK_BYTES = 1 << 20;

    /** Writes lines of words with Hadoop's own Snappy codec. */
    static void writeInput(FileSystem hdfs, Path file, int lines) throws IOException {
        SnappyCodec codec = ReflectionUtils.newInstance(SnappyCodec.class, hdfs.getConf());
        Random random = new Random(1);
        try (OutputStream out = codec.createOutputStream(hdfs.create(file, false, 4096, (short) 1, HDFS_BLOCK_BYTES))) {
            for (int line = 0; line < lines; line++) {
                String words = random.ints(6, 0, 5_000).mapToObj(n -> "w" + n).collect(Collectors.joining(" "));
                out.write((words + "\n").getBytes(UTF_8));
            }
        }
    }

    /** Runs with the site's configuration and these settings, as {@code -D} would give them. */
    static WordCount run(MiniCluster cluster, Path input, Path output, Map<String, String> settings) throws Exception {
        Configuration conf = new Configuration();
        conf.addResource(
                new Path(cluster.confFolder().resolve("mapred-site.xml").toUri()));
        conf.setInt(Job.COMPLETION_POLL_INTERVAL_KEY, 200);
        settings.forEach(conf::set);
        try (Job job = Job.getInstance(conf, "word count")) {
            job.setMapperClass(TokenCounterMapper.class);
            job.setCombinerClass(IntSumReducer.class);
            job.setReducerClass(IntSumReducer.class);
            job.setOutputKeyClass(Text.class);
            job.setOutputValueClass(IntWritable.class);
            FileInputFormat.addInputPath(job, input);
            FileOutputFormat.setOutputPath(job, output);

            assertThat(job.waitForCompletion(false)).isTrue();

            assertThat(job.getJobID().toString()).doesNotContain("local");
            Counters counters = job.getCounters();
            try (InputStream counts = cluster.hdfs().open(new Path(output, "part-r-00000"))) {
                return new WordCount(
                        counters.findCounter(TaskCounter.SHUFFLED_MAPS).getValue(),
                        counters.findCounter(TaskCounter.MAP_INPUT_RECORDS).getValue(),
                        new String(counts.readAllBytes(), UTF_8));
            }
        }
    }
}
