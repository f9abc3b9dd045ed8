package io.millrace.tuning.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.Attempt;
import io.millrace.core.RunRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalAttemptsTest {
    @TempDir
    Path folder;

    @Test
    void eachTaskHasItsTimesAndItsOwnCounters() throws Exception {
        long before = System.currentTimeMillis();
        Job job = run("a\nb\nc\n", "d\n");

        List<Attempt> attempts = LocalAttempts.take(job);

        assertThat(attempts)
                .extracting(attempt -> attempt.type() + " " + attempt.status() + " "
                        + attempt.asTask().rowsIn())
                .containsExactly("MAP SUCCEEDED 3", "MAP SUCCEEDED 1", "REDUCE SUCCEEDED 4");
        assertThat(attempts.stream().flatMap(attempt -> Stream.of(attempt.startMillis(), attempt.endMillis())))
                .isSorted()
                .allMatch(millis -> millis >= before);
        assertThat(LocalAttempts.take(job)).isEmpty();
    }

    @Test
    void theTaskThatThrewIsTheOneThatFailed() throws Exception {
        assertThat(LocalAttempts.take(run("a\nb\nc\n", "bad\n")))
                .extracting(Attempt::status)
                .containsExactly(RunRecord.Status.SUCCEEDED, RunRecord.Status.FAILED);
    }

    private Job run(String first, String second) throws Exception {
        Job job = Job.getInstance();
        job.getConfiguration().set("hadoop.tmp.dir", folder.toString());
        job.getConfiguration().set("mapreduce.jobtracker.staging.root.dir", folder.toString());
        job.getConfiguration().setInt(MRJobConfig.IO_SORT_MB, 1);
        job.getConfiguration().setInt(Job.COMPLETION_POLL_INTERVAL_KEY, 20);
        job.setMapperClass(Choosy.class);
        FileInputFormat.setInputPaths(
                job,
                Files.writeString(folder.resolve("a"), first) + "," + Files.writeString(folder.resolve("b"), second));
        FileOutputFormat.setOutputPath(
                job, new org.apache.hadoop.fs.Path(folder.resolve("out").toUri()));
        LocalAttempts.watch(job.getConfiguration());
        job.waitForCompletion(false);
        return job;
    }

    static final class Choosy extends Mapper<LongWritable, Text, LongWritable, Text> {
        @Override
        protected void map(LongWritable key, Text line, Context context) throws IOException, InterruptedException {
            if (line.toString().equals("bad")) {
                throw new IOException("bad line");
            }
            context.write(key, line);
        }
    }
}
