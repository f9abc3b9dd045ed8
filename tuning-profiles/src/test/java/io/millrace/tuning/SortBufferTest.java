package io.millrace.tuning;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.tuning.sort.SortCounter;
import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapReduceBase;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapred.lib.LongSumReducer;
import org.apache.hadoop.mapred.lib.MultithreadedMapRunner;
import org.apache.hadoop.mapred.lib.TokenCountMapper;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.map.MultithreadedMapper;
import org.apache.hadoop.mapreduce.lib.map.TokenCounterMapper;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whole local jobs that name the buffer in Hadoop's one key. */
class SortBufferTest {
    private static final int LINES = 3000;

    @TempDir
    java.nio.file.Path directory;

    @Test
    void countsWords() throws Exception {
        assertCounts(newApi(), SortCounter.SORTED_TASKS);
    }

    @Test
    void countsWordsFromAMultithreadedMapper() throws Exception {
        Job job = newApi();
        job.setMapperClass(MultithreadedMapper.class);
        MultithreadedMapper.setMapperClass(job, TokenCounterMapper.class);
        assertCounts(job, SortCounter.SORTED_TASKS);
    }

    @Test
    void countsWordsFromTheOldApisThreads() throws Exception {
        JobConf conf = oldApi();
        conf.setMapRunnerClass(MultithreadedMapRunner.class);
        assertCounts(Job.getInstance(conf), SortCounter.SORTED_TASKS);
    }

    @Test
    void leavesEncryptedSpillsToHadoop() throws Exception {
        Job job = newApi();
        assertThat(SortBuffer.whyStock(new JobConf(job.getConfiguration()))).isEmpty();
        job.getConfiguration().setBoolean(MRJobConfig.MR_ENCRYPTED_INTERMEDIATE_DATA, true);
        assertThat(SortBuffer.whyStock(new JobConf(job.getConfiguration())).orElseThrow())
                .contains("encrypted");
        assertCounts(job, SortCounter.STOCK_TASKS);
        assertThat(job.getCounters().findCounter(SortCounter.SORTED_TASKS).getValue())
                .isZero();
    }

    @Test
    void leavesAJobsOwnSorterToHadoop() {
        JobConf conf = new JobConf(false);
        conf.set(MRJobConfig.MAP_SORT_CLASS, "com.example.Sorter");
        assertThat(SortBuffer.whyStock(conf).orElseThrow()).contains("com.example.Sorter");
    }

    static final class Throwing extends Mapper<Object, Text, Text, IntWritable> {
        @Override
        protected void map(Object offset, Text line, Context context) throws IOException, InterruptedException {
            for (int i = 0; i < 100_000; i++) {
                context.write(new Text("key" + i), new IntWritable(i));
            }
            throw new IOException("the mapper's fault");
        }
    }

    static final class OldThrowing extends MapReduceBase
            implements org.apache.hadoop.mapred.Mapper<Object, Text, Text, LongWritable> {
        @Override
        public void map(Object offset, Text line, OutputCollector<Text, LongWritable> output, Reporter reporter)
                throws IOException {
            for (int i = 0; i < 100_000; i++) {
                output.collect(new Text("key" + i), new LongWritable(i));
            }
            throw new IOException("the mapper's fault");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aMapperThatThrowsFailsItsJobAndLeavesNoSpills(boolean isNewApi) throws Exception {
        Job job;
        if (isNewApi) {
            job = newApi();
            job.setMapperClass(Throwing.class);
        } else {
            JobConf conf = oldApi();
            conf.setMapperClass(OldThrowing.class);
            job = Job.getInstance(conf);
        }
        assertThat(job.waitForCompletion(false)).isFalse();
        try (Stream<java.nio.file.Path> files = Files.walk(directory)) {
            assertThat(files.map(file -> file.getFileName().toString()))
                    .noneMatch(name -> name.startsWith("spill") || name.startsWith("part-"));
        }
    }

    private JobConf conf() throws IOException {
        Files.write(
                directory.resolve("in"),
                IntStream.range(0, LINES).mapToObj(i -> "all w" + i % 3).toList());
        JobConf conf = new JobConf();
        conf.set(MRJobConfig.MAP_OUTPUT_COLLECTOR_CLASS_ATTR, SortBuffer.class.getName());
        conf.setInt(MRJobConfig.IO_SORT_MB, 1);
        conf.setInt(Job.COMPLETION_POLL_INTERVAL_KEY, 10);
        conf.set("hadoop.tmp.dir", directory.resolve("tmp").toString());
        conf.set(
                "mapreduce.jobtracker.staging.root.dir",
                directory.resolve("staging").toString());
        conf.set(FileInputFormat.INPUT_DIR, directory.resolve("in").toString());
        conf.set(FileOutputFormat.OUTDIR, directory.resolve("out").toString());
        conf.setOutputKeyClass(Text.class);
        return conf;
    }

    private Job newApi() throws IOException {
        Job job = Job.getInstance(conf());
        job.setMapperClass(TokenCounterMapper.class);
        job.setCombinerClass(IntSumReducer.class);
        job.setReducerClass(IntSumReducer.class);
        job.setOutputValueClass(IntWritable.class);
        return job;
    }

    private JobConf oldApi() throws IOException {
        JobConf conf = conf();
        conf.setMapperClass(TokenCountMapper.class);
        conf.setCombinerClass(LongSumReducer.class);
        conf.setReducerClass(LongSumReducer.class);
        conf.setOutputValueClass(LongWritable.class);
        return conf;
    }

    private void assertCounts(Job job, SortCounter ran) throws Exception {
        assertThat(job.waitForCompletion(false)).isTrue();
        try (Stream<java.nio.file.Path> files = Files.list(directory.resolve("out"))) {
            java.nio.file.Path part = files.filter(
                            file -> file.getFileName().toString().startsWith("part-"))
                    .findFirst()
                    .orElseThrow();
            assertThat(Files.readAllLines(part)).containsExactly("all\t3000", "w0\t1000", "w1\t1000", "w2\t1000");
        }
        assertThat(job.getCounters().findCounter(ran).getValue()).isOne();
    }
}
