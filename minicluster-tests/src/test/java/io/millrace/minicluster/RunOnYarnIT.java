package io.millrace.minicluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** {@code run} on YARN, whose containers have our classes and LZ4 only if we ship them. */
class RunOnYarnIT extends ClusterFixture {
    private static final String LZ4 = "org.apache.hadoop.io.compress.Lz4Codec";
    private static final List<String> COMPRESSED =
            List.of("-Dmapreduce.map.output.compress=true", "-Dmapreduce.map.output.compress.codec=" + LZ4);

    @BeforeEach
    void writeInput() throws IOException {
        Files.writeString(scratch.resolve("words"), Programs.words(200));
        upload("words");
        Programs.drivers(scratch);
    }

    @Test
    void wordCountGivesTheSameThroughHadoopJar() throws Exception {
        stockLocally("wordcount", "words", "expected");
        ProcessBuilder command = run(REAL_CONTAINERS, "--tag", "day=monday");
        command.command().addAll(COMPRESSED);
        Collections.addAll(
                command.command(), Programs.EXAMPLES.toString(), "wordcount", folder + "/words", folder + "/out");

        Outcome outcome = Child.run(command, scratch).succeeded();

        assertSameAsExpected("part-r-00000");
        JsonNode stage = assertRanInContainers();
        assertThat(stage.get("tasks"))
                .extracting(task -> task.get("type").asText() + " " + task.get("rows_out"))
                .containsExactly("map 20100", "reduce 200");
        assertThat(cluster.applicationIn(outcome.err()).getApplicationTags()).contains("day=monday");
    }

    @Test
    void teraSortGivesTheSameThroughTheScript() throws Exception {
        stockLocally("teragen", "20000", "tera");
        stockLocally("terasort", "-Dmapreduce.job.reduces=2", "tera", "expected");
        upload("tera");
        java.nio.file.Path home = Built.install(scratch);
        ProcessBuilder command =
                Built.script(home.resolve("bin/millrace"), scratch, "run", "--report", "run.json", REAL_CONTAINERS);
        command.command().addAll(0, List.of("env", "HADOOP_CONF_DIR=" + cluster.confFolder()));
        command.command().addAll(COMPRESSED);
        Collections.addAll(
                command.command(),
                Programs.EXAMPLES.toString(),
                "terasort",
                "-Dmapreduce.job.reduces=2",
                folder + "/tera",
                folder + "/out");

        Child.run(command, scratch).succeeded();

        assertSameAsExpected("part-r-00000", "part-r-00001");
        assertRanInContainers();
    }

    @Test
    void theTarballsPlugInJarServesAPlainJob() throws Exception {
        stockLocally("wordcount", "words", "expected");
        String jar = Built.install(scratch).resolve("millrace-plugins.jar").toString();

        Outcome outcome = Child.run(
                Hadoop.NEWEST.jar(
                        Programs.EXAMPLES,
                        cluster.confFolder(),
                        scratch,
                        "wordcount",
                        "-libjars",
                        jar,
                        "-Dmapreduce.job.ubertask.enable=true",
                        "-D" + Programs.COLLECTOR + "=io.millrace.tuning.SortBuffer",
                        folder + "/words",
                        folder + "/out"),
                scratch);

        assertThat(outcome.succeeded().err()).contains("SORTED_TASKS");
        assertSameAsExpected("part-r-00000");
    }

    /** A job's uploads are gone by the next. These jobs have their own class loader, which hides jars from Hadoop's codec. */
    @Test
    void aCopiedConfigurationDoesNotPointAtTheUploadsOfTheJobBefore() throws Exception {
        ProcessBuilder command = drivers("copy");
        int options = command.command().indexOf("drivers.jar");
        command.command().addAll(options, COMPRESSED);
        command.command().add(options, "-Dmapreduce.job.classloader=true");

        Outcome outcome = Child.run(command, scratch).succeeded();

        assertThat(outcome.out()).contains("tmpjars null");
        assertThat(report().get("stages")).hasSize(2).allSatisfy(Programs::assertOurBufferRan);
    }

    @Test
    void sigtermKillsTheJob() throws Exception {
        try (Child child = Child.start(drivers("careless"), scratch)) {
            child.awaitApplication();
            child.process().destroy();
            Outcome outcome = child.outcome();

            assertThat(outcome.status()).as(outcome.err()).isEqualTo(143);
            assertThat(report().get("status").asText()).isEqualTo("killed");
            assertThat(scratch.resolve("went-on")).doesNotExist();
            assertKilled(cluster.applicationIn(outcome.err()));
        }
    }

    @Test
    void aJobThatTheProgramLeavesRunningGoesOn() throws Exception {
        Outcome outcome = Child.run(drivers("leave"), scratch).succeeded();

        RMApp application = cluster.applicationIn(outcome.err());
        assertThat(application.getFinalApplicationStatus()).isEqualTo(FinalApplicationStatus.UNDEFINED);
        assertThat(report().get("stages")).hasSize(1);
        cluster.kill(application);
        assertKilled(application);
    }

    private static void assertKilled(RMApp application) throws Exception {
        Child.await(
                "the application's end",
                () -> application.getFinalApplicationStatus() != FinalApplicationStatus.UNDEFINED);
        assertThat(application.getFinalApplicationStatus()).isEqualTo(FinalApplicationStatus.KILLED);
    }

    private JsonNode assertRanInContainers() throws IOException {
        JsonNode stage = report().at("/stages/0");
        Programs.assertOurBufferRan(stage);
        assertThat(stage.at("/counters/TOTAL_LAUNCHED_MAPS").asLong()).isPositive();
        assertThat(stage.get("counters").has("NUM_UBER_SUBMAPS")).isFalse();
        return stage;
    }

    private void assertSameAsExpected(String... parts) throws IOException {
        for (String part : parts) {
            try (InputStream in = cluster.hdfs().open(new Path(folder, "out/" + part))) {
                assertThat(scratch.resolve("expected").resolve(part))
                        .isNotEmptyFile()
                        .hasBinaryContent(in.readAllBytes());
            }
        }
    }

    private void stockLocally(String... args) throws Exception {
        Child.run(Hadoop.NEWEST.jar(Programs.EXAMPLES, scratch, scratch, args), scratch)
                .succeeded();
    }

    private ProcessBuilder drivers(String manner) throws IOException {
        return run(
                "-Dmapreduce.job.ubertask.enable=true",
                "drivers.jar",
                Programs.DRIVERS,
                manner,
                folder + "/words",
                folder + "/out");
    }

    private ProcessBuilder run(String... args) throws IOException {
        ProcessBuilder command = hadoopJar("run", "--report", "run.json");
        Collections.addAll(command.command(), args);
        return command;
    }
}
