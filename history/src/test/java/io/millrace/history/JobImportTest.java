package io.millrace.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.Attempt;
import io.millrace.core.RunRecord;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The two files are Hadoop 3.5's own, of a word count and of a streaming job whose map failed twice. */
class JobImportTest {
    private static final String COUNT = "job_1798941075626_0001";
    private static final String FAILED = "job_1798941075626_0002";

    private final Configuration conf = new Configuration(false);
    private final List<String> warnings = new ArrayList<>();
    private Path done;
    private Path day;
    private History history;

    @BeforeEach
    void placeFiles(@TempDir Path folder) throws IOException {
        done = folder.resolve("done");
        day = Files.createDirectories(done.resolve("2027/01/03/000000"));
        conf.set(History.DIR_KEY, folder.resolve("history").toString());
        conf.set("mapreduce.jobhistory.done-dir", done.toString());
        conf.set(
                "mapreduce.jobhistory.intermediate-done-dir",
                folder.resolve("absent").toString());
        history = History.open(conf, warnings::add);
        Files.write(day.resolve(COUNT + "-1-word+count.jhist"), resource("wordcount-binary.jhist"));
        Configuration job = new Configuration(false);
        job.set("mapreduce.job.tags", "team=ads,nightly");
        job.set("mapreduce.task.io.sort.mb", "7");
        job.set("mapreduce.map.java.opts", "-Xmx1g -Dkey=hunter22");
        job.set("shop.db.password", "hunter33");
        job.set("mapreduce.input.fileinputformat.inputdir", "ftp://shop:hunter44@files.invalid/in");
        job.set("hadoop.security.sensitive-config-keys", "*********(redacted)");
        try (OutputStream out = Files.newOutputStream(day.resolve(COUNT + "_conf.xml"))) {
            job.writeXml(out);
        }
    }

    @Test
    void aBinaryFileBecomesARunWithItsSettingsButNoSecrets() throws IOException {
        assertThat(importAll()).isEqualTo(new JobImport.Tally(1, 0, 0));

        RunRecord run = history.read(COUNT);
        RunRecord.Stage stage = run.stages().get(0);
        assertThat(run.name()).isEqualTo("word count");
        assertThat(run.millis()).isEqualTo(1798941123215L - 1798941087250L);
        assertThat(run.tags()).isEqualTo(Map.of("team", "ads", "nightly", ""));
        assertThat(stage.tasks()).extracting(RunRecord.Task::rowsOut).containsExactly(20_100L, 200L);
        assertThat(stage.setup().settings())
                .containsEntry("mapreduce.task.io.sort.mb", "7")
                .containsEntry("mapreduce.map.java.opts", "-Xmx1g");
        Attempt reducer = stage.attempts().get(1);
        assertThat(List.of(
                        stage.setup().submittedMillis(),
                        stage.setup().launchedMillis(),
                        reducer.startMillis(),
                        reducer.fetchedMillis(),
                        reducer.mergedMillis(),
                        reducer.endMillis()))
                .isSorted()
                .doesNotHaveDuplicates();
        assertThat(run.toString()).doesNotContain("hunter");
        assertThat(warnings).isEmpty();
    }

    @Test
    void aJsonFileWithoutItsConfigurationIsImportedWithAWarning() throws IOException {
        Files.write(day.resolve("renamed.jhist"), resource("failed-json.jhist"));

        importAll();

        RunRecord run = history.read(FAILED);
        assertThat(run.status()).isEqualTo(RunRecord.Status.FAILED);
        assertThat(run.stages().get(0).attempts())
                .hasSize(2)
                .noneMatch(Attempt::copy)
                .allSatisfy(attempt -> assertThat(attempt.note())
                        .contains("failed with code 1")
                        .doesNotContain("PipeMapRed.java"));
        assertThat(warnings).singleElement().asString().contains(FAILED + "_conf.xml");
    }

    @Test
    void anAttemptThatStartsBesideAnotherIsACopy() throws IOException {
        String overlapping = new String(resource("failed-json.jhist"), UTF_8).replace("1798941143211", "1798941140000");

        RunRecord run = history.find(
                Files.writeString(day.resolve("copy.jhist"), overlapping).toString());

        assertThat(run.stages().get(0).attempts()).extracting(Attempt::copy).containsExactly(false, true);
    }

    @Test
    void anAttemptWhoseRivalHasNoRecordedEndIsACopy() throws IOException {
        String unended = new String(resource("failed-json.jhist"), UTF_8)
                .replaceFirst("\\{\"type\":\"MAP_ATTEMPT_FAILED\".*\n", "");

        RunRecord run = history.find(
                Files.writeString(day.resolve("copy.jhist"), unended).toString());

        assertThat(run.stages().get(0).attempts()).extracting(Attempt::copy).containsExactly(false, true);
    }

    @Test
    void importingTwiceAddsNothingEvenUnderAnotherName() throws IOException {
        importAll();
        Files.write(day.resolve("renamed.jhist"), resource("wordcount-binary.jhist"));

        assertThat(importAll()).isEqualTo(new JobImport.Tally(0, 2, 0));
        assertThat(history.list()).hasSize(1);
    }

    @Test
    void aRunOfOursGainsItsJobsAttemptsWhenLookedAtOrImported() throws IOException {
        RunRecord.Stage ours = new RunRecord.Stage("count", COUNT, 5, Map.of("OURS", 1L), List.of());
        History.record(conf, Runs.plain("ours", Runs.START).withStages(List.of(ours)), warnings::add);
        assertThat(history.read("ours").stages()).containsExactly(ours);
        RunRecord found = history.find("ours");
        assertThat(found.stages().get(0).attempts()).hasSize(2);

        assertThat(importAll()).isEqualTo(new JobImport.Tally(0, 1, 0));

        assertThat(history.list()).hasSize(1);
        assertThat(history.read("ours")).isEqualTo(found);
    }

    @ParameterizedTest
    @CsvSource({"NUM_KILLED_MAPS, 1, 2", "TOTAL_LAUNCHED_MAPS, 2, 2", "TOTAL_LAUNCHED_MAPS, 1, 0"})
    void onlyARunThatLostAnAttemptIsCompletedAtOnce(String counter, long count, int attempts) {
        List<RunRecord.Task> tasks = List.of(new RunRecord.Task(RunRecord.Phase.MAP, 0, 1, 1, 5));
        RunRecord.Stage ours = new RunRecord.Stage("count", COUNT, 5, Map.of(counter, count), tasks);

        RunRecord recorded =
                History.record(conf, Runs.plain("ours", Runs.START).withStages(List.of(ours)), warnings::add);

        assertThat(recorded.stages().get(0).attempts()).hasSize(attempts);
    }

    @Test
    void aFileThatIsCutShortIsNamedAndDoesNotStopTheOthers() throws IOException {
        for (String name : List.of("wordcount-binary.jhist", "failed-json.jhist")) {
            byte[] whole = resource(name);
            for (int length : new int[] {0, 8, 500, whole.length - 3000, whole.length - 20}) {
                Files.write(done.resolve("cut-" + length + name), Arrays.copyOf(whole, length));
            }
        }

        assertThat(importAll()).isEqualTo(new JobImport.Tally(1, 0, 10));
        assertThat(warnings)
                .hasSize(10)
                .allSatisfy(warning -> assertThat(warning).contains("/cut-", "not the whole history"));
    }

    @Test
    void aFileThatTheHistoryServerMovesMeanwhileIsFollowed() throws IOException {
        Path moving = Files.createDirectory(done.resolveSibling("intermediate")).resolve(COUNT + "-1.jhist");
        Files.write(moving, resource("wordcount-binary.jhist"));
        Path first = Files.writeString(done.resolveSibling("empty.jhist"), "");
        List<org.apache.hadoop.fs.Path> paths = Stream.of(first, moving)
                .map(file -> new org.apache.hadoop.fs.Path(file.toUri()))
                .toList();

        // The warning about the first file comes after both were listed.
        assertThat(JobImport.run(conf, paths, warning -> moving.toFile().delete()))
                .isEqualTo(new JobImport.Tally(1, 0, 1));
        assertThat(history.read(COUNT).tags()).containsKey("team");
    }

    private JobImport.Tally importAll() throws IOException {
        return JobImport.run(conf, List.of(new org.apache.hadoop.fs.Path(done.toUri())), warnings::add);
    }

    private byte[] resource(String name) throws IOException {
        try (InputStream in = getClass().getResourceAsStream(name)) {
            return in.readAllBytes();
        }
    }
}
