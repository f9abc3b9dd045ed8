package io.millrace.formats.mapreduce;

import static io.millrace.formats.TestTables.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.ErrorCode;
import io.millrace.formats.TestTables;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import javax.tools.ToolProvider;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BatchInputFormatTest {
    @TempDir
    Path folder;

    @Test
    void theExampleCompilesAndRuns() throws Exception {
        Path input = TestTables.parquet(
                folder.resolve("in"),
                "select range % 3 as store, 'x' as note, if(range = 1, null, range) as Amount from range(30000)",
                "partition_by store");
        Path classes = Files.createDirectory(folder.resolve("classes"));
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:none",
                                "-cp",
                                System.getProperty("java.class.path"),
                                "-d",
                                classes.toString(),
                                "../examples/java/BatchInputExample.java"))
                .isZero();
        try (URLClassLoader loader = new URLClassLoader(
                new URL[] {classes.toUri().toURL()}, getClass().getClassLoader())) {
            Configuration conf = new Configuration();
            conf.set("hadoop.tmp.dir", folder.resolve("tmp").toString());
            conf.setInt(Job.COMPLETION_POLL_INTERVAL_KEY, 20);
            conf.setInt(Job.PROGRESS_MONITOR_POLL_INTERVAL_KEY, 20);
            conf.setInt(MRJobConfig.IO_SORT_MB, 1);
            conf.setLong(FileInputFormat.SPLIT_MAXSIZE, 40_000);
            // The local runner's tasks find their classes through the thread that starts them.
            ClassLoader usual = Thread.currentThread().getContextClassLoader();
            Thread.currentThread().setContextClassLoader(loader);
            try {
                conf.setClassLoader(loader);
                Tool example = (Tool)
                        loader.loadClass("BatchInputExample").getConstructor().newInstance();
                String[] arguments = {input.toString(), "store", "amount", folder + "/out"};
                assertThat(ToolRunner.run(conf, example, arguments)).isZero();
            } finally {
                Thread.currentThread().setContextClassLoader(usual);
            }
        }
        assertThat(folder.resolve("out/part-r-00000")).hasContent("0\t149985000\n1\t149994999\n2\t150005000\n");
    }

    @Test
    void splitsFollowHadoopsSizeAndHoldTheColumnsNamed() throws Exception {
        Path file = TestTables.parquet(
                folder.resolve("a.parquet"), "select range a, range::varchar \"b,${c}\" from range(50000)");
        Job job = Job.getInstance(new Configuration());
        FileInputFormat.addInputPath(job, new org.apache.hadoop.fs.Path(file.toString()));
        BatchInputFormat format = new BatchInputFormat();
        assertThat(((BatchSplit) format.getSplits(job).get(0)).schema().size()).isEqualTo(2);

        BatchInputFormat.setColumns(job, "B,${c}");
        FileInputFormat.setMaxInputSplitSize(job, format.getSplits(job).get(0).getLength() / 4);
        assertThat(format.getSplits(job))
                .hasSize(4)
                .allSatisfy(split -> assertThat(((BatchSplit) split).schema()).hasToString("b,${c} string"));

        BatchInputFormat.setColumns(job, "z");
        assertFails(() -> format.getSplits(job), ErrorCode.UNKNOWN_COLUMN, "\"z\"");
        BatchInputFormat.setReadOptions(job, Map.of("delimiter", ";"));
        assertFails(() -> format.getSplits(job), ErrorCode.INVALID_OPTION, "delimiter");
    }
}
