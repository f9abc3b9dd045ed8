package io.millrace.combiners.proof;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.combiners.fold.ValueFold;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a job, or the rest of its program, can have that rules a combiner out. */
class JobProofTest {
    private static final String SUM = "int sum = 0; for (IntWritable v : values) sum += v.get(); ";

    @TempDir
    Path folder;

    private static Configuration sumJob() {
        Configuration job = new Configuration(false);
        job.set(MRJobConfig.REDUCE_CLASS_ATTR, "org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer");
        job.set(MRJobConfig.OUTPUT_KEY_CLASS, "org.apache.hadoop.io.LongWritable");
        job.set(MRJobConfig.OUTPUT_VALUE_CLASS, "org.apache.hadoop.io.IntWritable");
        return job;
    }

    private static String verdict(Configuration job) {
        return new JobProof(job).verdict(Rounding.EXACT).toString();
    }

    @ParameterizedTest
    @CsvSource({
        "mapreduce.job.name, any, takes the sum",
        "mapreduce.job.output.key.comparator.class, org.apache.hadoop.io.LongWritable$DecreasingComparator, takes the sum",
        "mapreduce.job.output.key.comparator.class, my.NeverEqual, sorts with its own comparator",
        "mapreduce.job.output.group.comparator.class, my.FirstPart, groups with its own comparator",
        "mapreduce.job.combiner.group.comparator.class, my.FirstPart, groups with its own comparator",
        "mapreduce.map.output.key.class, my.Pair, key class my.Pair",
        "mapreduce.map.output.value.class, my.IntWritableSubclass, value class my.IntWritableSubclass",
        "mapreduce.map.output.value.class, org.apache.hadoop.io.LongWritable, but the reducer reads",
        "io.serializations, my.Serialization, lets my.Serialization write",
        "mapreduce.job.reduces, 0, has no reducer",
        "mapred.reducer.new-api, false, has no reducer",
        "mapreduce.job.reduce.class, my.Absent, my.Absent is not on the class path"
    })
    void aSettingDecides(String key, String value, String expected) {
        Configuration job = sumJob();
        job.set(key, value);
        assertThat(verdict(job)).contains(expected);
    }

    @Test
    void anyClassOfTheProgramMayStandInTheWay() throws Exception {
        List<Sample> samples = List.of(
                sample(
                        "Driver",
                        "long n(Job job) throws Exception {"
                                + " return job.getCounters().findCounter(TaskCounter.REDUCE_INPUT_RECORDS).getValue(); }"),
                sample("Orders", "static { WritableComparator.define(Text.class, null); }"),
                sample(
                        "Harmless",
                        "long n(Job job) throws Exception {"
                                + " return job.getCounters().findCounter(TaskCounter.MAP_OUTPUT_RECORDS).getValue(); }"));
        try (URLClassLoader loader = Sample.compile(samples, Sample.Compiler.JAVAC_17, folder)) {
            assertThat(withJar(jarOf("Harmless.class"))).startsWith("combinable");
            assertThat(withJar(jarOf("Driver.class"))).contains("Driver reads the counter REDUCE_INPUT_RECORDS");
            assertThat(withJar(jarOf("Driver.class.jar"))).contains("Driver reads the counter");
            assertThat(withJar(jarOf("Orders.class"))).contains("Orders may register its own comparator");

            Configuration besideItsMapper = sumJob();
            besideItsMapper.setClassLoader(loader);
            besideItsMapper.set(MRJobConfig.MAP_CLASS_ATTR, "Harmless");
            assertThat(verdict(besideItsMapper)).startsWith("not-combinable");
        }
    }

    @Test
    void theTasksMustGetTheCodeThatWasProved(@TempDir Path other) throws Exception {
        String source = "static class Ints { static int add(int a, int b) { return a + %s; } }"
                + " REDUCE { int n = 0; for (IntWritable v : values) n = Ints.add(n, v.get()); context.write(key, n); }";
        Sample.compile(List.of(sample("Total", source.formatted("1"))), Sample.Compiler.JAVAC_17, folder)
                .close();
        Path otherHelper = jarOf("Total$Ints.class");
        try (URLClassLoader loader =
                Sample.compile(List.of(sample("Total", source.formatted("b"))), Sample.Compiler.JAVAC_17, other)) {
            Configuration job = sumJob();
            job.setClassLoader(loader);
            job.set(MRJobConfig.REDUCE_CLASS_ATTR, "Total");
            job.set(MRJobConfig.JAR, jarOf("Total.class").toString());
            assertThat(verdict(job)).startsWith("combinable");

            job.set("tmpjars", otherHelper.toUri().toString());
            assertThat(verdict(job)).contains("another version of Total$Ints");
            job.unset("tmpjars");
            job.set(MRJobConfig.JAR, jarOf("Total$Ints.class.jar").toString());
            assertThat(verdict(job)).contains("another version of Total$Ints");
            job.set(MRJobConfig.JAR, "hdfs:///apps/total.jar");
            assertThat(verdict(job)).contains("is not a local file");
        }
    }

    /** {@code JobClient} chooses the old API, and so the identity, whatever reducer of the new API is named. */
    @Test
    void aFoldLapsesIfTheJobIsSubmittedForTheOtherApi() {
        Configuration job = sumJob();
        job.set(
                ValueFold.KEY,
                new JobProof(job).verdict(Rounding.EXACT).fold().orElseThrow().settingFor(job));
        job.setBoolean("mapred.reducer.new-api", true);
        assertThat(ValueFold.of(job)).isPresent();
        job.setBoolean("mapred.reducer.new-api", false);
        assertThat(ValueFold.of(job)).isEmpty();
    }

    @Test
    void theBytesOfAKeyAreNotForTheReducerToChange() throws Exception {
        Sample sample = new Sample(
                "Scribbles",
                "Reducer<BytesWritable, IntWritable, Object, Object>",
                "Int",
                "",
                "public void reduce(BytesWritable key, Iterable<IntWritable> values, Context context)"
                        + " throws IOException, InterruptedException { key.get()[0] = 1; " + SUM
                        + " context.write(key, sum); }");
        try (URLClassLoader loader = Sample.compile(List.of(sample), Sample.Compiler.JAVAC_17, folder)) {
            assertThat(ReducerProof.of(loader, "Scribbles", Rounding.EXACT).toString())
                    .contains("may change the key");
        }
    }

    private static String withJar(Path jar) {
        Configuration job = sumJob();
        job.set(MRJobConfig.JAR, jar.toString());
        return verdict(job);
    }

    private Path jarOf(String file) throws IOException {
        Path jar = folder.resolve(file + ".jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            out.putNextEntry(new JarEntry(file));
            Files.copy(folder.resolve(file), out);
        }
        return jar;
    }

    @Test
    void onlyAProvedFaultOfACombinerIsReported() throws Exception {
        String counted = "int sum = 0, n = 0; for (IntWritable v : values) { sum += v.get(); n++; } ";
        List<Sample> samples = List.of(
                combiner("Mean", "a mean", counted + "context.write(key, new DoubleWritable((double) sum / n));"),
                combiner("Count", "the number of values", counted + "result.set(n); context.write(key, result);"),
                combiner("Having", "drops some sums", SUM + "if (sum > 9) context.write(key, new IntWritable(sum));"),
                combiner("PlusOne", "by a constant", SUM + "context.write(key, new IntWritable(sum + 1));"),
                combiner("Plain", "", SUM + "result.set(sum); context.write(key, result);"),
                combiner("NotZero", "", SUM + "if (sum != 0) context.write(key, new IntWritable(sum));"),
                combiner("CountsAside", "", counted + "seen += n; context.write(key, new IntWritable(sum));"));
        try (URLClassLoader loader = Sample.compile(samples, Sample.Compiler.JAVAC_17, folder)) {
            for (Sample sample : samples) {
                Optional<String> fault = CombinerFaults.find(loader, sample.name());
                assertThat(fault.isPresent())
                        .as(sample.name())
                        .isEqualTo(!sample.expected().isEmpty());
                assertThat(fault.orElse("")).contains(sample.expected());
            }
        }
    }

    private static Sample sample(String name, String members) {
        return new Sample(name, "new", "Int", "", members);
    }

    private static Sample combiner(String name, String fault, String body) {
        return new Sample(
                name,
                "new",
                "Int",
                fault,
                "long seen; IntWritable result = new IntWritable(); REDUCE { " + body + " }");
    }
}
