package io.millrace.skewjoin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import javax.tools.ToolProvider;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReduceSideJoinTest {
    private static final int REDUCERS = 6;

    @TempDir
    Path folder;

    @Test
    void theExampleJoinsCorrectlyAndLoadsItsReducersEvenly() throws Exception {
        List<String> left = new ArrayList<>();
        List<String> right = new ArrayList<>(List.of("hot\ta", "hot\tb", "lonely\tc"));
        List<String> expected = new ArrayList<>();
        for (int row = 0; row < 150_000; row++) {
            // The hot keys come last, and one of them has no match.
            String key = row < 30_000 ? "k" + row : row < 110_000 ? "hot" : "unmatched";
            left.add(key + "\t" + row);
            List<String> matches = key.equals("hot") ? List.of("a", "b") : List.of(row < 20_000 ? "r" + row : "");
            if (row < 20_000) {
                right.add(key + "\tr" + row);
            }
            for (String match : matches) {
                expected.add(key + "\t" + row + "\t" + match);
            }
        }

        Path output = folder.resolve("joined");
        runExample(Files.write(folder.resolve("left"), left), Files.write(folder.resolve("right"), right), output);

        List<String> actual = new ArrayList<>();
        for (int reducer = 0; reducer < REDUCERS; reducer++) {
            List<String> lines = Files.readAllLines(output.resolve("part-r-0000" + reducer));
            assertThat((double) lines.size()).isLessThan(1.2 * expected.size() / REDUCERS);
            actual.addAll(lines);
        }
        Collections.sort(actual);
        Collections.sort(expected);
        assertThat(actual).isEqualTo(expected);
    }

    @Test
    void aPlanForAnotherNumberOfReducersIsRefused() throws Exception {
        Job job = Job.getInstance(new Configuration());
        job.setNumReduceTasks(4);
        SkewPartitioner.configure(job, JoinType.INNER, KeySample.EMPTY, KeySample.EMPTY);
        job.setNumReduceTasks(2);

        assertThatThrownBy(() -> new SkewPartitioner<String>().setConf(job.getConfiguration()))
                .hasMessageContaining("is for 4 reducers, and the job has 2");
    }

    private void runExample(Path left, Path right, Path output) throws Exception {
        Path classes = Files.createDirectory(folder.resolve("classes"));
        String[] javac = {"-proc:none", "-d", classes.toString(), "../examples/java/ReduceSideJoin.java"};
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, javac))
                .isZero();

        ClassLoader before = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {classes.toUri().toURL()}, before)) {
            Thread.currentThread().setContextClassLoader(loader);
            Configuration conf = new Configuration();
            conf.set("hadoop.tmp.dir", folder.resolve("tmp").toString());
            conf.setInt(MRJobConfig.NUM_REDUCES, REDUCERS);
            conf.setInt(MRJobConfig.IO_SORT_MB, 16);
            conf.setInt(Job.COMPLETION_POLL_INTERVAL_KEY, 50);
            Tool example =
                    (Tool) loader.loadClass("ReduceSideJoin").getConstructor().newInstance();
            String[] arguments = {left.toString(), right.toString(), output.toString()};
            assertThat(ToolRunner.run(conf, example, arguments)).isZero();
        } finally {
            Thread.currentThread().setContextClassLoader(before);
        }
    }
}
