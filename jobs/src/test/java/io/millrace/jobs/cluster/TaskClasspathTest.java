package io.millrace.jobs.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TaskClasspathTest {
    @Test
    void leavesALocalJobAlone() throws IOException {
        Job job = Job.getInstance(new Configuration());
        FastLocalFileSystem.install(job.getConfiguration());
        TaskClasspath.ship(job, List.of(TaskClasspathTest.class));
        assertThat(job.getConfiguration().get("tmpjars")).isNull();
        assertThat(FileSystem.getLocal(job.getConfiguration())).isInstanceOf(FastLocalFileSystem.class);
    }

    @Test
    void shipsTaskJarsAfterTheUsersAndNotThePlanner(@TempDir Path staging) throws IOException {
        Job job = Job.getInstance(new Configuration());
        Configuration conf = job.getConfiguration();
        conf.set(MRConfig.FRAMEWORK_NAME, MRConfig.YARN_FRAMEWORK_NAME);
        conf.set(MRJobConfig.MR_AM_STAGING_DIR, staging.toString());
        conf.set("tmpjars", "file:/opt/theirs.jar");
        FastLocalFileSystem.install(conf);

        TaskClasspath.ship(job, List.of(TaskClasspathTest.class));
        TaskClasspath.ship(job, List.of(TaskClasspathTest.class));

        List<String> jars = new ArrayList<>(List.of(conf.getStrings("tmpjars")));
        try (Stream<Path> stored = Files.list(Path.of(job.getCacheFiles()[0]).getParent())) {
            stored.filter(file -> !file.toString().endsWith(".crc"))
                    .forEach(jar -> jars.add(jar.toUri().toString()));
        }
        assertThat(jars)
                .startsWith("file:/opt/theirs.jar")
                .doesNotHaveDuplicates()
                .allMatch(jar -> jar.endsWith(".jar"));
        assertThat(conf.getBoolean(MRJobConfig.MAPREDUCE_JOB_CLASSLOADER, false))
                .isTrue();
        assertThat(conf.get("fs.file.impl")).isNull();
        URL[] urls = new URL[jars.size()];
        for (int i = 0; i < urls.length; i++) {
            urls[i] = URI.create(jars.get(i)).toURL();
        }
        try (URLClassLoader container = new URLClassLoader(urls, null)) {
            assertThat(container.getResource("io/millrace/jobs/plan/PlanNode.class"))
                    .isNotNull();
            assertThat(container.getResource("io/millrace/jobs/cluster/TaskClasspathTest.class"))
                    .isNotNull();
            assertThat(container.getResource("org/apache/datasketches/memory/Memory.class"))
                    .isNotNull();
            assertThat(container.getResource("org/xerial/snappy/Snappy.class")).isNotNull();
            assertThat(container.getResource("org/apache/calcite/rel/RelNode.class"))
                    .isNull();
            assertThat(container.getResource("org/apache/hadoop/fs/Path.class")).isNull();
        }
    }
}
