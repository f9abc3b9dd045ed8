package io.millrace.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.core.PlanFacts;
import io.millrace.core.RunRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryTest {
    private final Configuration conf = new Configuration(false);
    private final List<String> warnings = Collections.synchronizedList(new ArrayList<>());
    private Path folder;
    private History history;

    @BeforeEach
    void open(@TempDir Path parent) throws IOException {
        folder = parent.resolve("history");
        conf.set(History.DIR_KEY, folder.toString());
        history = History.open(conf, warnings::add);
    }

    @Test
    void onlyItsOwnerCanReadIt() throws IOException {
        History.record(conf, Runs.full("label", "value"), warnings::add);

        assertThat(history.read("full-1")).isEqualTo(Runs.full("label", "value"));
        assertThat(tree())
                .hasSize(4)
                .allSatisfy(file -> assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                        .endsWith("------"));
    }

    @Test
    void writersAndReadersDoNotDisturbEachOther() throws Exception {
        List<Callable<Boolean>> work = new ArrayList<>();
        for (int i = 0; i < 200; i++) {
            RunRecord run = Runs.plain("run-" + i, Runs.START.plusSeconds(i));
            work.add(() -> History.open(conf, warnings::add).add(run));
            if (i % 10 == 0) {
                work.add(() -> history.list().isEmpty());
            }
        }
        ExecutorService threads = Executors.newFixedThreadPool(8);
        for (Future<Boolean> done : threads.invokeAll(work)) {
            done.get();
        }
        threads.shutdown();

        assertThat(history.list())
                .extracting(RunSummary::id)
                .hasSize(200)
                .startsWith("run-199")
                .endsWith("run-0");
        assertThat(warnings).isEmpty();
    }

    @Test
    void theIndexSavesOpeningFilesAndNeverDecidesWhatExists() throws IOException {
        for (int i = 0; i < 60; i++) {
            history.add(Runs.plain("run-" + i, Runs.START.plusSeconds(i)));
        }
        history.list();
        Files.writeString(folder.resolve("run-1.jsonl"), "damaged");
        Files.delete(folder.resolve("run-0.jsonl"));
        history.add(Runs.plain("new", Runs.START.plusSeconds(100)));

        assertThat(history.list())
                .extracting(RunSummary::id)
                .hasSize(60)
                .startsWith("new")
                .endsWith("run-1");
        assertThat(warnings).isEmpty();

        Files.writeString(folder.resolve("_index"), "{\"format_ver");
        assertThat(history.list()).hasSize(59);
        assertThat(warnings).singleElement().asString().contains("run-1.jsonl");
    }

    @Test
    void aSettingKeepsValuesOutOfEveryFile() throws IOException {
        conf.set(History.KEEP_KEY, "no-values");
        RunRecord run = Runs.full("label", "alice@example.com");

        assertThat(History.record(conf, run, warnings::add)).isEqualTo(run);

        assertThat(tree())
                .filteredOn(Files::isRegularFile)
                .hasSize(2)
                .allSatisfy(file -> assertThat(file).content().doesNotContain("alice"));
        RunRecord kept = history.read(run.id());
        assertThat(kept.error()).startsWith("INVALID_CAST");
        assertThat(kept.stages().get(0).counters()).containsOnlyKeys("HDFS_BYTES_READ", "SPILLED_RECORDS");
        assertThat(kept.decisions().get(1)).isEqualTo(run.decisions().get(1));
        assertThat(kept.plan().histograms().get(0).keys()).containsExactly(new PlanFacts.HotKey("#1", 60, 2, 4));
    }

    @Test
    void nothingIsKeptIfTheSettingSaysSoOrIsMisspelt() {
        conf.set(History.KEEP_KEY, "nothing");
        History.record(conf, Runs.plain("a", Runs.START), warnings::add);
        assertThat(warnings).isEmpty();

        conf.set(History.KEEP_KEY, "novalues");
        History.record(conf, Runs.plain("a", Runs.START), warnings::add);

        assertThat(warnings).singleElement().asString().contains("no-values");
        assertThat(folder).doesNotExist();
    }

    @Test
    void aFolderThatCannotBeWrittenGivesOneWarning() throws IOException {
        Files.writeString(folder, "a file");

        History.record(conf, Runs.plain("a", Runs.START), warnings::add);

        assertThat(warnings).singleElement().asString().contains("not in the history", folder.toString());
        assertThat(folder).hasContent("a file");
    }

    @Test
    void anInterruptedThreadRecordsAndStaysInterrupted() throws IOException {
        Thread.currentThread().interrupt();
        History.record(conf, Runs.plain("a", Runs.START), warnings::add);

        assertThat(Thread.interrupted()).isTrue();
        assertThat(history.list()).hasSize(1);
    }

    @Test
    void aRunIsFoundByWhatPeopleKnowOfIt() throws IOException {
        history.add(Runs.full("label", "value"));
        history.add(Runs.plain("fun-2", Runs.START.plusSeconds(1)));

        for (String reference : List.of("full-1", "ful", "job_1_0001", "application_1_0001")) {
            assertThat(history.find(reference).id()).isEqualTo("full-1");
        }
        assertThat(history.find("last").id()).isEqualTo("fun-2");
        assertThatThrownBy(() -> history.find("fu")).hasMessageContainingAll("UNKNOWN_RUN", "2 runs");
        assertThatThrownBy(() -> history.find("../_records/full-1")).hasMessageContaining("UNKNOWN_RUN");
    }

    private List<Path> tree() throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.toList();
        }
    }
}
