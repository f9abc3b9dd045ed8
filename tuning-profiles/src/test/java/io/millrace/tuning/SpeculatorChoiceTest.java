package io.millrace.tuning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.core.MillraceException;
import io.millrace.speculative.Speculation;
import io.millrace.tuning.run.PluginJar;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpeculatorChoiceTest {
    private static final String KEY = MRJobConfig.MR_AM_JOB_SPECULATOR;

    @TempDir
    Path folder;

    private final JobConf job = new JobConf();

    SpeculatorChoiceTest() {
        job.set(MRConfig.FRAMEWORK_NAME, MRConfig.YARN_FRAMEWORK_NAME);
    }

    @Test
    void autoChoosesItWithPromptReportsAndShipsIt() throws IOException {
        job.setNumReduceTasks(0);

        Profile.AUTO.applyTo(job);

        assertThat(job.get(KEY)).isEqualTo(Speculation.SPECULATOR);
        assertThat(job.get(MRJobConfig.TASK_PROGRESS_REPORT_INTERVAL)).isEqualTo("1000");
        assertThat(job.get("tmpjars")).endsWith("millrace-plugins.jar");
    }

    @Test
    void aProfileSaysWhichSpeculator() throws IOException {
        assertThat(settings("extends: stock\nspeculation: size-aware")).containsEntry(KEY, Speculation.SPECULATOR);
        assertThat(settings("speculation: stock")).doesNotContainKeys(KEY, MRJobConfig.MAP_SPECULATIVE);
        assertThat(settings("speculation: off"))
                .doesNotContainKey(KEY)
                .containsEntry(MRJobConfig.MAP_SPECULATIVE, "false");
    }

    @Test
    void aJobThatSwitchedSpeculationOffKeepsItOff() throws IOException {
        job.setSpeculativeExecution(false);

        assertThat(settings("speculation: size-aware"))
                .doesNotContainKeys(KEY, MRJobConfig.MAP_SPECULATIVE, MRJobConfig.REDUCE_SPECULATIVE);
    }

    @Test
    void anotherSpeculatorOrEstimatorStays() {
        for (String key : List.of(KEY, MRJobConfig.MR_AM_TASK_ESTIMATOR)) {
            for (String source : List.of("programmatically", "mapred-site.xml")) {
                JobConf theirs = new JobConf(job);
                theirs.set(key, "org.example.Theirs", source);
                assertThat(Tuner.tune(Profile.AUTO, theirs).settings()).doesNotContainKey(KEY);
            }
        }
    }

    @Test
    void refusesABadStallTimeBeforeSubmission() {
        job.set(Speculation.STALL_SECONDS.key(), "0");

        assertThatThrownBy(() -> Tuner.tune(Profile.AUTO, job))
                .isInstanceOf(MillraceException.class)
                .hasMessageContaining("stall-seconds is 0");
    }

    @Test
    void thePlugInJarNeedsNoCommonsMathBesideIt() throws Exception {
        Path jar = folder.resolve("plugins.jar");
        PluginJar.main(new String[] {jar.toString()});

        try (URLClassLoader alone =
                new URLClassLoader(new URL[] {jar.toUri().toURL()}, ClassLoader.getPlatformClassLoader())) {
            java.lang.reflect.Method median =
                    alone.loadClass("io.millrace.speculative.Norm").getDeclaredMethod("median", double[].class);
            median.setAccessible(true);
            assertThat(median.invoke(null, (Object) new double[] {9, 1, 4})).isEqualTo(4.0);
        }
    }

    private Map<String, String> settings(String yaml) throws IOException {
        return Tuner.tune(Profile.load(Files.writeString(folder.resolve("p.yaml"), yaml)), job)
                .settings();
    }
}
