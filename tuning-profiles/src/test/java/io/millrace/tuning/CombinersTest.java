package io.millrace.tuning;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.combiners.fold.FoldCombiner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.map.TokenCounterMapper;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The call for a hand-built job, and what profiles make of it. */
class CombinersTest {
    @TempDir
    Path folder;

    public static final class Count extends Reducer<Text, IntWritable, Text, IntWritable> {
        @Override
        protected void reduce(Text key, Iterable<IntWritable> values, Context context)
                throws IOException, InterruptedException {
            int count = 0;
            for (IntWritable unused : values) {
                count++;
            }
            context.write(key, new IntWritable(count));
        }
    }

    public static final class FloatingSum extends Reducer<Text, IntWritable, Text, DoubleWritable> {
        @Override
        protected void reduce(Text key, Iterable<IntWritable> values, Context context)
                throws IOException, InterruptedException {
            double sum = 0;
            for (IntWritable value : values) {
                sum += value.get();
            }
            context.write(key, new DoubleWritable(sum));
        }
    }

    @SuppressWarnings("rawtypes")
    private Job job(Configuration conf, Class<? extends Reducer> reducer) throws IOException {
        Job job = Job.getInstance(conf);
        job.getConfiguration().setInt(Job.COMPLETION_POLL_INTERVAL_KEY, 20);
        job.getConfiguration().set("hadoop.tmp.dir", folder.resolve("tmp").toString());
        job.setMapperClass(TokenCounterMapper.class);
        job.setReducerClass(reducer);
        job.setOutputKeyClass(Text.class);
        job.setOutputValueClass(IntWritable.class);
        FileInputFormat.setInputPaths(
                job, Files.writeString(folder.resolve("in"), "a b a a c a b\n").toString());
        return job;
    }

    /** Returns how many records reached the reducer. */
    private long countWords(Job job, String name) throws Exception {
        FileOutputFormat.setOutputPath(
                job, new org.apache.hadoop.fs.Path(folder.resolve(name).toUri()));
        assertThat(job.waitForCompletion(false)).isTrue();
        assertThat(folder.resolve(name).resolve("part-r-00000")).hasContent("a\t4\nb\t2\nc\t1\n");
        assertThat(job.getCounters().findCounter(TaskCounter.MAP_OUTPUT_RECORDS).getValue())
                .isEqualTo(7);
        return job.getCounters().findCounter(TaskCounter.REDUCE_INPUT_RECORDS).getValue();
    }

    @Test
    void aJobGetsItsCombinerAndACopyWithAnotherReducerIsUnharmed() throws Exception {
        Job first = job(new Configuration(), IntSumReducer.class);
        assertThat(Combiners.addTo(first).decisions().get(0).reason()).startsWith("combinable");
        assertThat(countWords(first, "first")).isEqualTo(3);

        assertThat(countWords(job(first.getConfiguration(), Count.class), "copy"))
                .isEqualTo(7);

        Job tuned = job(first.getConfiguration(), Count.class);
        assertThat(Profile.AUTO.applyTo(tuned).decisions())
                .anyMatch(decision -> decision.reason().contains("counts the values"));
        assertThat(countWords(tuned, "tuned")).isEqualTo(7);
    }

    @Test
    void anUnsafeCombinerOfTheJobsOwnStaysWithAWarning() throws Exception {
        Job job = job(new Configuration(), Count.class);
        job.setCombinerClass(Count.class);
        assertThat(Combiners.addTo(job).warnings())
                .singleElement()
                .asString()
                .contains("is unsafe", "number of values");
        assertThat(job.getCombinerClass()).isEqualTo(Count.class);
    }

    @Test
    void theProfileDecides() throws Exception {
        assertThat(combines("extends: auto", IntSumReducer.class)).isTrue();
        assertThat(combines("combiner: off", IntSumReducer.class)).isFalse();
        assertThat(combines("extends: stock", IntSumReducer.class)).isFalse();
        assertThat(combines("extends: auto", FloatingSum.class)).isFalse();
        assertThat(combines("combiner: floating-point", FloatingSum.class)).isTrue();
    }

    @SuppressWarnings("rawtypes")
    private boolean combines(String profile, Class<? extends Reducer> reducer) throws IOException {
        Job job = job(new Configuration(), reducer);
        Profile.load(Files.writeString(folder.resolve("profile.yaml"), profile)).applyTo(job);
        return FoldCombiner.isCombinerOf(job.getConfiguration());
    }
}
