package io.millrace.jobs.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoredJarsTest {
    private static final FileTime LONG_AGO = FileTime.fromMillis(1000);

    private final Configuration conf = new Configuration();

    @TempDir
    Path folder;

    private List<Path> jars;

    @BeforeEach
    void writeJars() throws IOException {
        jars = List.of(
                Files.writeString(folder.resolve("a.jar"), "one"), Files.writeString(folder.resolve("b.jar"), "two"));
    }

    @Test
    void theSameContentIsStoredOnceAndAnyOtherApart() throws IOException {
        Path first = store();
        Files.setLastModifiedTime(first.resolve("a.jar"), FileTime.fromMillis(1000));
        assertThat(store()).isEqualTo(first);
        assertThat(Files.getLastModifiedTime(first.resolve("a.jar")).toMillis()).isEqualTo(1000);

        Files.writeString(jars.get(1), "six");
        assertThat(store().resolve("b.jar")).hasContent("six");
        assertThat(first.resolve("b.jar")).hasContent("two");
    }

    @Test
    void aSetThatHasLostAJarIsStoredAgain() throws IOException {
        Files.delete(store().resolve("a.jar"));

        assertThat(store().resolve("a.jar")).hasContent("one");
        assertThat(folder.resolve("store").toFile().list()).hasSize(1);
    }

    @Test
    void aNewSetRemovesThoseThatNoJobHasUsedForAWeek() throws IOException {
        Path unused = store();
        Files.writeString(jars.get(1), "used");
        Path used = store();
        Files.setLastModifiedTime(unused.getParent(), LONG_AGO);
        Files.setLastModifiedTime(used.getParent(), LONG_AGO);
        store();

        Files.writeString(jars.get(1), "newest");
        store();

        assertThat(unused.getParent()).doesNotExist();
        assertThat(used).exists();
    }

    @Test
    void aSiteWithoutWildcardsGetsEachJarByName() throws IOException {
        conf.setBoolean(Job.USE_WILDCARD_FOR_LIBJARS, false);
        Job job = Job.getInstance(conf);

        storedJars().addTo(job, jars);

        assertThat(job.getCacheFiles())
                .extracting(Path::of)
                .containsExactly(store().resolve("a.jar"), store().resolve("b.jar"));
    }

    private Path store() throws IOException {
        return Path.of(storedJars().store(jars).toUri());
    }

    private StoredJars storedJars() throws IOException {
        return new StoredJars(
                conf, new org.apache.hadoop.fs.Path(folder.resolve("store").toUri()));
    }
}
