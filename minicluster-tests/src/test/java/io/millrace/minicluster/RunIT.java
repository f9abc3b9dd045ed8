package io.millrace.minicluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code run} does with drivers of every manner, under the local runner. */
class RunIT {
    @TempDir
    Path scratch;

    @BeforeEach
    void writeJarAndInput() throws IOException {
        Programs.drivers(scratch, Programs.jarOf(com.google.common.base.Ascii.class));
        Files.writeString(scratch.resolve("in"), Programs.words(30));
    }

    @Test
    void underHadoopJarTheProgramSeesHadoopsLibrariesAndItsOwnArguments() throws Exception {
        Outcome outcome = Child.run(
                        Hadoop.OLDEST.jar(
                                scratch,
                                scratch,
                                "-Dcolour=red",
                                "run",
                                "drivers.jar",
                                Programs.DRIVERS,
                                "describe",
                                "--help",
                                "--report",
                                "x",
                                "--",
                                "-Dcolour=blue",
                                "",
                                "@in",
                                "help",
                                "sort"),
                        scratch)
                .succeeded();

        assertThat(outcome.out().lines())
                .hasSize(7)
                .contains(
                        "args [describe, --help, --report, x, --, -Dcolour=blue, , @in, help, sort]",
                        "colour red",
                        "files ChecksummedLocalFileSystem",
                        "org.apache.calcite.rel.RelNode missing",
                        "a note");
        assertThat(outcome.out()).contains("/guava-27.", "/jackson-core-2.12.");
        assertThat(outcome.err()).isEqualTo("INFO - the program's own log\n");
        assertThat(scratch.resolve("tmp")).isEmptyDirectory();
    }

    @Test
    void underTheScriptItsOwnLibrariesWinOverOurs() throws Exception {
        Path script = Built.install(scratch).resolve("bin/millrace");
        // A file in the cache folder's place saves the seconds that filling it takes.
        Files.createFile(script.resolveSibling("../cache"));

        Outcome outcome =
                Child.run(Built.script(script, scratch, "run", "drivers.jar", Programs.DRIVERS, "describe"), scratch);

        assertThat(outcome.succeeded().out()).contains("/lib/theirs-guava-");
        assertThat(outcome.err()).containsOnlyOnce("the program's own log").doesNotContain("log4j");
    }

    @Test
    void passesOnTheStatusOfSystemExitAndRanksTheCommandLineAboveTheCode() throws Exception {
        Outcome outcome = run("exit", "-Dmapreduce.job.reduces=3", "--tag", "day=monday");

        assertThat(outcome.status()).as(outcome.err()).isEqualTo(7);
        assertThat(outcome.out()).isEmpty();
        assertThat(outcome.err())
                .contains("Stage 1: count 1", Programs.COLLECTOR)
                .doesNotContain("Starting task");
        assertThat(scratch.resolve("out/1/part-r-00002")).exists();
        JsonNode report = assertReported("failed", 1);
        assertThat(report.get("error").asText()).contains("status 7");
        assertThat(report.at("/tags/day").asText()).isEqualTo("monday");
        assertThat(report.at("/stages/0/counters/REDUCE_OUTPUT_RECORDS").asLong())
                .isEqualTo(30);
    }

    @Test
    void aSitesFinalKeyOutranksTheCommandLine() throws Exception {
        Files.writeString(scratch.resolve("mapred-site.xml"), """
                <configuration><property>
                  <name>mapreduce.output.basename</name><value>site</value><final>true</final>
                </property></configuration>
                """);

        run("exit", "-Dmapreduce.output.basename=mine");

        assertThat(scratch.resolve("out/1/site-r-00000")).exists();
    }

    @Test
    void anExceptionFromMainIsPrintedAsTheJvmWould() throws Exception {
        Outcome outcome = run("throw");

        assertThat(outcome.status()).isEqualTo(1);
        assertThat(outcome.err())
                .contains("Exception in thread \"main\" java.lang.IllegalStateException: the totals are off");
        assertThat(assertReported("failed", 1).get("error").asText()).contains("the totals are off");
    }

    @Test
    void aCopiedConfigurationInheritsNothing() throws Exception {
        Outcome outcome = run("copy").succeeded();

        assertThat(outcome.out().lines())
                .containsExactly(
                        "no input",
                        Programs.COLLECTOR + " org.apache.hadoop.mapred.MapTask$MapOutputBuffer",
                        "mapreduce.task.io.sort.mb 100",
                        "tmpjars null");
        JsonNode report = assertReported("succeeded", 2);
        assertThat(report.get("stages")).allSatisfy(Programs::assertOurBufferRan);
        // Had job 2 taken our choice for its author's, there would be nothing to decide.
        assertThat(Programs.decisions(report))
                .containsKeys("stage-1." + Programs.COLLECTOR, "stage-2." + Programs.COLLECTOR);
    }

    @Test
    void waitsForJobsFromThreadsThatOutliveMain() throws Exception {
        assertThat(run("threads").succeeded().out()).isEqualTo("true\n");

        assertThat(assertReported("succeeded", 2).get("stages")).allSatisfy(Programs::assertOurBufferRan);
        assertThat(scratch.resolve("out/1/part-r-00000")).hasSameBinaryContentAs(scratch.resolve("out/2/part-r-00000"));
    }

    @Test
    void aRefusedJobEndsTheRunThoughTheDriverWouldGoOn() throws Exception {
        Files.writeString(scratch.resolve("big.yaml"), "spill: { buffer: 2000m }\n");

        Outcome outcome = run("careless", "--profile", "big.yaml");

        assertThat(outcome.status()).as(outcome.err()).isEqualTo(2);
        assertThat(outcome.err()).containsOnlyOnce("INVALID_PROFILE").doesNotContain("\tat ");
        assertThat(scratch.resolve("out")).doesNotExist();
        assertThat(scratch.resolve("went-on")).doesNotExist();
        assertReported("failed", 0);
    }

    @Test
    void sigtermAbortsTheJobAndTheDriverDoesNotGoOn() throws Exception {
        try (Child child = Child.start(command("careless"), scratch)) {
            Child.await(
                    "the job's start",
                    () -> !child.process().isAlive() || Files.exists(scratch.resolve("out/1/_temporary")));
            child.process().destroy();
            Outcome outcome = child.outcome();

            assertThat(outcome.status()).as(outcome.err()).isEqualTo(143);
            assertThat(outcome.err()).contains("INTERRUPTED");
            assertThat(scratch.resolve("out/1")).isEmptyDirectory();
            assertThat(scratch.resolve("went-on")).doesNotExist();
            assertReported("killed", 1);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "absent.jar, is not a file",
        "in, cannot be read as a jar",
        "drivers.jar, has no Main-Class",
        "drivers.jar org.example.Absent, has no class org.example.Absent",
        "drivers.jar org.example.Drivers$Sleeper, no public static main"
    })
    void explainsWhatCannotBeStarted(String words, String problem) throws Exception {
        Outcome outcome =
                Child.run(Hadoop.NEWEST.jar(scratch, scratch, ("run --report run.json " + words).split(" ")), scratch);

        assertThat(outcome.status()).as(outcome.err()).isEqualTo(2);
        assertThat(outcome.err()).contains(problem).doesNotContain("\tat ");
        assertReported("failed", 0);
    }

    private JsonNode assertReported(String status, int stages) throws IOException {
        JsonNode report = Programs.report(scratch);
        assertThat(report.get("status").asText()).isEqualTo(status);
        assertThat(report.get("stages")).hasSize(stages);
        return report;
    }

    private Outcome run(String manner, String... options) throws Exception {
        return Child.run(command(manner, options), scratch);
    }

    private ProcessBuilder command(String manner, String... options) throws IOException {
        ProcessBuilder command = Hadoop.NEWEST.jar(scratch, scratch, "run", "--report", "run.json");
        Collections.addAll(command.command(), options);
        Collections.addAll(command.command(), "drivers.jar", Programs.DRIVERS, manner, "in", "out");
        return command;
    }
}
