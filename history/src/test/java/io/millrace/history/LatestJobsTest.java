package io.millrace.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.Decision;
import io.millrace.core.JobSetup;
import io.millrace.core.RunRecord;
import io.millrace.core.RunRecord.Status;
import io.millrace.tuning.EarlierRuns;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LatestJobsTest {
    private static final Map<String, Long> RAN = Map.of("BYTES_READ", 1L << 30, "TOTAL_LAUNCHED_MAPS", 4L);
    private static final List<Decision> LEARNED = List.of(
            new Decision("stage-1." + EarlierRuns.DECISION, "monday", "the same job ran before"),
            new Decision("stage-1.mapreduce.map.memory.mb", "2048", EarlierRuns.CONTAINER_REASON + "tasks used"));

    @TempDir
    Path folder;

    private final Configuration conf = new Configuration();

    @BeforeEach
    void placeHistory() {
        conf.set(History.DIR_KEY, folder.toString());
    }

    @Test
    void aFailureDropsOnlyALessonThatItFollowed() throws IOException {
        add("monday", Status.SUCCEEDED, List.of(), RAN);
        add("unlearned", Status.FAILED, List.of(), RAN);
        assertThat(lesson().orElseThrow().runId()).isEqualTo("monday");

        add("tuesday", Status.FAILED, LEARNED, RAN);
        assertThat(lesson()).isEmpty();

        add("wednesday", Status.SUCCEEDED, List.of(), RAN);
        assertThat(lesson().orElseThrow().containerWasRefused()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"all", "no-values"})
    void aRefusedContainerIsRememberedWhileItsRecordIsKept(String keep) throws IOException {
        conf.set(History.KEEP_KEY, keep);
        add("tuesday", Status.FAILED, LEARNED, Map.of());
        add("wednesday", Status.SUCCEEDED, List.of(), RAN);
        assertThat(lesson().orElseThrow().containerWasRefused()).isTrue();

        Files.delete(folder.resolve("_records/tuesday.json"));
        assertThat(lesson().orElseThrow().containerWasRefused()).isFalse();
    }

    private Optional<EarlierRuns.Earlier> lesson() {
        return History.earlierRuns(conf)
                .find(EarlierRuns.signature("nightly", Map.of()).orElseThrow());
    }

    private void add(String id, Status status, List<Decision> decisions, Map<String, Long> counters)
            throws IOException {
        RunRecord.Stage job = new RunRecord.Stage(
                "nightly", "job_1_0001", 1, counters, List.of(), List.of(), new JobSetup(0, 0, Map.of(), null));
        History.open(conf, warning -> {})
                .add(new RunRecord(
                        id,
                        id,
                        status,
                        Runs.START,
                        1,
                        Map.of(),
                        null,
                        0,
                        0,
                        List.of(),
                        decisions,
                        List.of(job),
                        null,
                        null,
                        null));
    }
}
