package io.millrace.tuning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.core.Decision;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TunerTest {
    @TempDir
    Path folder;

    @Test
    void keepsTheOrderOfRank() throws IOException {
        JobConf job = onYarn("""
                <property><name>mapreduce.task.io.sort.factor</name><value>7</value><final>true</final></property>
                <property><name>mapreduce.map.sort.spill.percent</name><value>0.5</value></property>
                <property><name>io.file.buffer.size</name><value>8192</value></property>
                <property><name>mapreduce.job.queuename</name><value>site</value></property>
                """);
        job.set("io.sort.mb", "33");

        Tuning tuning = profile("spill: { buffer: 64m, merge-factor: 20, threshold: 0.9 }")
                .applyTo(job);

        assertThat(job.get(MRJobConfig.IO_SORT_FACTOR)).isEqualTo("7");
        assertThat(job.get(MRJobConfig.IO_SORT_MB)).isEqualTo("33");
        assertThat(job.get(MRJobConfig.MAP_SORT_SPILL_PERCENT)).isEqualTo("0.9");
        assertThat(job.get("io.file.buffer.size")).isEqualTo("65536");
        assertThat(job.get(MRJobConfig.QUEUE_NAME)).isEqualTo("site");
        assertThat(tuning.decisions())
                .contains(
                        new Decision(MRJobConfig.IO_SORT_FACTOR, "7", "final in the site's configuration"),
                        new Decision(MRJobConfig.IO_SORT_MB, "33", "set by the user"))
                .allMatch(decision -> !decision.reason().isEmpty());
    }

    @Test
    void keepsTheSitesJvmOptionsWhenAProfileSetsMemory() throws IOException {
        JobConf job = onYarn("""
                <property><name>mapred.child.java.opts</name>
                <value>--add-opens=java.base/java.lang=ALL-UNNAMED -Xms3g -Xmx3g -XX:+UseG1GC</value></property>
                """);
        profile("memory: { map: 1000m, reduce: 8g, reduce-heap: 6g }").applyTo(job);

        assertThat(job.get(MRJobConfig.MAP_JAVA_OPTS).split(" +"))
                .containsExactly("--add-opens=java.base/java.lang=ALL-UNNAMED", "-XX:+UseG1GC", "-Xmx800m");
        assertThat(job.get(MRJobConfig.REDUCE_JAVA_OPTS))
                .contains("-Xms3g", "UseG1GC")
                .endsWith("-Xmx6144m");
        assertThat(job.getInt(MRJobConfig.IO_SORT_MB, 0)).isEqualTo(320);
    }

    @Test
    void changesNothingForStockAndNothingOfTheOutputForAuto() throws IOException {
        assertThat(Tuner.tune(Profile.STOCK, onYarn("")).settings()).isEmpty();
        Tuning auto = Tuner.tune(Profile.AUTO, onYarn(""));
        assertThat(auto.settings()).containsEntry(SortBuffer.ASSURED_MB, "100");
        assertThat(auto.settings().keySet())
                .noneMatch(key -> key.matches(".*(split|job\\.reduces|partitioner|fileoutput|replication|local\\.).*"));
    }

    @Test
    void namesNoClassOfOursForSettingsOnly() throws IOException {
        JobConf job = onYarn("");
        Tuning tuning = Profile.of("settings-only", job).applyTo(job);
        assertThat(tuning.settings()).isNotEmpty();
        assertThat(job.getPropsWithPrefix("").values()).noneMatch(value -> value.contains("io.millrace"));
        assertThat(job.get("tmpjars")).isNull();
    }

    @Test
    void refusesAJobThatCannotRunAndWarnsOfOneThatMay() throws IOException {
        JobConf job = onYarn("");
        job.set(MRJobConfig.MAP_JAVA_OPTS, "-Xmx256m");
        job.setInt(MRJobConfig.IO_SORT_MB, 512);
        assertThatThrownBy(() -> Tuner.tune(Profile.AUTO, job)).hasMessageContainingAll("512 MB", "256 MB");
        job.set(MRJobConfig.MAP_JAVA_OPTS, "-Xmx8g");
        job.setInt(MRJobConfig.IO_SORT_MB, 2048);
        assertThatThrownBy(() -> Tuner.tune(Profile.AUTO, job)).hasMessageContainingAll("2048 MB", "2047 MB");

        job.setInt(MRJobConfig.IO_SORT_MB, 100);
        job.setInt(MRJobConfig.MAP_MEMORY_MB, 1024);
        job.setBoolean("mapreduce.map.tasks.speculative.execution", false);
        assertThat(Tuner.tune(Profile.AUTO, job).warnings())
                .satisfiesExactly(
                        warning -> assertThat(warning).contains("mapreduce.map.speculative"),
                        warning -> assertThat(warning).contains("8192 MB", "1024 MB"));
    }

    @Test
    void leavesTheSitesOwnCollectorAndSaysWhy() throws IOException {
        JobConf job = onYarn("<property><name>" + MRJobConfig.MAP_OUTPUT_COLLECTOR_CLASS_ATTR
                + "</name><value>com.example.Collector</value></property>");
        assertThat(Tuner.tune(Profile.AUTO, job).decisions())
                .contains(new Decision(
                        MRJobConfig.MAP_OUTPUT_COLLECTOR_CLASS_ATTR,
                        "com.example.Collector",
                        "the site has a plug-in of its own"));
    }

    @Test
    void keepsMapOutputInMemoryOnlyForAReducersFirstAttempt() throws IOException {
        JobConf job = onYarn("");
        Tuner.tune(Profile.AUTO, job).applyTo(job);
        assertThat(job.get(MRConfig.SHUFFLE_CONSUMER_PLUGIN)).isEqualTo(MergeShuffle.class.getName());

        MergeShuffle.leaveHeapToRetry(job, TaskAttemptID.forName("attempt_1_0001_r_000000_0"));
        assertThat(job.getFloat(MRJobConfig.REDUCE_INPUT_BUFFER_PERCENT, -1)).isEqualTo(0.5f);
        MergeShuffle.leaveHeapToRetry(job, TaskAttemptID.forName("attempt_1_0001_r_000000_1"));
        assertThat(job.getFloat(MRJobConfig.REDUCE_INPUT_BUFFER_PERCENT, -1)).isZero();
    }

    @Test
    void combinesSmallFilesUnlessTheMapperAsksForItsFile() throws Exception {
        assertThat(mapsOfTwentyFiles(Mapper.class, "plain")).isEqualTo(1);
        assertThat(mapsOfTwentyFiles(NamesItsFile.class, "named")).isEqualTo(20);
    }

    static final class NamesItsFile extends Mapper<LongWritable, Text, LongWritable, Text> {
        @Override
        protected void map(LongWritable key, Text line, Context context) throws IOException, InterruptedException {
            context.write(key, new Text(context.getInputSplit().toString()));
        }
    }

    @SuppressWarnings("rawtypes")
    private long mapsOfTwentyFiles(Class<? extends Mapper> mapper, String name) throws Exception {
        Path input = Files.createDirectory(folder.resolve(name));
        for (int file = 0; file < 20; file++) {
            Files.writeString(input.resolve("f" + file), "line\n");
        }
        Job job = Job.getInstance();
        job.getConfiguration().set("hadoop.tmp.dir", folder.resolve("tmp").toString());
        job.setMapperClass(mapper);
        FileInputFormat.addInputPath(job, new org.apache.hadoop.fs.Path(input.toUri()));
        FileOutputFormat.setOutputPath(job, new org.apache.hadoop.fs.Path(input.toUri() + "../" + name + "-out"));
        Profile.of("small-files", job.getConfiguration()).applyTo(job);

        assertThat(job.waitForCompletion(false)).isTrue();
        assertThat(Files.readAllLines(folder.resolve(name + "-out/part-r-00000")))
                .hasSize(20);
        return job.getCounters()
                .findCounter(org.apache.hadoop.mapreduce.TaskCounter.SHUFFLED_MAPS)
                .getValue();
    }

    private JobConf onYarn(String siteProperties) throws IOException {
        Path site = Files.writeString(
                folder.resolve("mapred-site.xml"),
                "<configuration><property><name>mapreduce.framework.name</name><value>yarn</value></property>"
                        + siteProperties + "</configuration>");
        JobConf conf = new JobConf();
        conf.addResource(site.toUri().toURL());
        return conf;
    }

    private Profile profile(String text) throws IOException {
        return Profile.load(Files.writeString(folder.resolve("p.yaml"), text));
    }
}
