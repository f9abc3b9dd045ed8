package io.millrace.minicluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.tuning.run.LibJars;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code hadoop jar millrace.jar} under the local runner, behind each Hadoop's own libraries. */
class RunJarIT {
    @TempDir
    Path scratch;

    @ParameterizedTest
    @CsvSource({"OLDEST, snappy", "OLDEST, zstd", "NEWEST, snappy", "NEWEST, zstd"})
    void joinsWithNoClasspathFlag(Hadoop hadoop, String codec) throws Exception {
        Outcome outcome = Child.run(
                        hadoop.jar(
                                scratch,
                                scratch,
                                "join",
                                Built.ORDERS.toString(),
                                Built.CUSTOMERS.toString(),
                                "--on",
                                "customer_id",
                                "--strategy",
                                "skew",
                                "--reducers",
                                "3",
                                "--codec",
                                codec,
                                "-o",
                                "out",
                                "--report",
                                "run.json"),
                        scratch)
                .succeeded();

        Built.assertHoldsJoinedRows(scratch.resolve("out"));
        assertThat(Duck.rows(
                        "select distinct lower(compression) from parquet_metadata('" + scratch + "/out/*.parquet')"))
                .containsExactly(codec);
        assertThat(outcome.out()).isEmpty();
        assertThat(outcome.err()).doesNotContain("INFO", "WARN").contains("Wrote 19,980 rows");
        assertThat(scratch.resolve("tmp")).isEmptyDirectory();
    }

    @Test
    void theSitesOwnTuningOfHdfsIsKept() throws Exception {
        String site = "<configuration><property><name>%s</name><value>%s</value></property></configuration>";
        Files.writeString(scratch.resolve("core-site.xml"), site.formatted("fs.defaultFS", "viewfs://unused/"));
        Files.writeString(scratch.resolve("hdfs-site.xml"), site.formatted("dfs.client-write-packet-size", 131072));
        ProcessBuilder explain = Hadoop.NEWEST.jar(
                scratch, scratch, "convert", Built.ORDERS.toUri().toString(), "--explain");

        assertThat(Child.run(explain, scratch).succeeded().out())
                .contains("locateFollowingBlock")
                .doesNotContain("write-packet-size");
    }

    @Test
    void runsWhenTheJarIsNotUnpackedAndShowsHadoopsLogOnRequest() throws Exception {
        assertThat(Hadoop.OLDEST.classpath())
                .contains("guava-27.", "jackson-core-2.12.", "snappy-java-1.1.8.", "commons-math3-3.1.");
        ProcessBuilder command =
                Hadoop.OLDEST.jar(scratch, scratch, Built.revenueByRegion(Built.ORDERS, Built.CUSTOMERS));
        Collections.addAll(command.command(), "--verbose", "--reducers=1");
        command.environment().put("HADOOP_CLIENT_SKIP_UNJAR", "true");

        Outcome outcome = Child.run(command, scratch);

        Built.assertRevenueByRegion(outcome);
        assertThat(outcome.err()).contains("INFO");
        assertThat(scratch.resolve("tmp")).isEmptyDirectory();
    }

    @Test
    void theLibrariesThatArePackedLeaveHadoopAndItsLoggingToTheCluster() {
        assertThat(Built.JOB_JAR.resolveSibling("lib").toFile().list())
                .anyMatch(name -> name.startsWith("millrace-jobs"))
                .noneMatch(name -> name.matches("(hadoop|slf4j|reload4j).*\\.jar"));
    }

    @Test
    void java8CanLoadTheMainClass() throws IOException {
        try (ZipFile jar = new ZipFile(Built.JOB_JAR.toFile())) {
            byte[] main = jar.getInputStream(jar.getEntry("io/millrace/cli/Main.class"))
                    .readAllBytes();
            assertThat(main[7]).as("major version").isEqualTo((byte) 52);
        }
    }

    @Test
    void aRepackedJarSaysWhatItLacks() throws Exception {
        Path repacked = scratch.resolve("repacked.jar");
        LibJars.pack(List.of(Built.JOB_JAR), name -> true, repacked);
        ProcessBuilder command = Hadoop.NEWEST.jar(scratch, scratch, "--version");
        Collections.replaceAll(command.command(), Built.JOB_JAR.toString(), repacked.toString());

        assertThat(Child.run(command, scratch).err()).contains("millrace.jar has lost its libraries");
    }
}
