package io.millrace.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.millrace.core.MillraceException;
import io.millrace.core.RunRecord;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class RunJsonTest {
    /** As the first release wrote it. */
    private static final String FIRST_REPORT = """
            {"format_version":1,"id":"a-1","name":"millrace sort","status":"succeeded","error":null,
             "started":"2027-01-02T03:04:05.123456Z","millis":9,"tags":{"k":"v"},"output":"out","rows_written":3,
             "rows_rejected":0,"partitions_written":["d=1"],"decisions":[{"setting":"s","value":"1","reason":"r"}],
             "stages":[{"name":"sort","job_id":"job_local1_0001","millis":7,"counters":{"MAP_OUTPUT_RECORDS":2},
                        "tasks":[{"type":"reduce","index":0,"rows_in":3,"rows_out":3,"millis":4}]}]}
            """;

    @Test
    void everyPartComesBack() throws IOException {
        RunRecord run = Runs.full("naïve \"名\"\n", "\\ 😀");
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        RunJson.write(run, out);

        assertThat(read(out.toString(UTF_8))).isEqualTo(run);
    }

    @Test
    void aReportOfTheFirstReleaseIsRead() throws IOException {
        RunRecord run = read(FIRST_REPORT);

        assertThat(run.user()).isNull();
        assertThat(run.stages())
                .containsExactly(new RunRecord.Stage(
                        "sort",
                        "job_local1_0001",
                        7,
                        Map.of("MAP_OUTPUT_RECORDS", 2L),
                        List.of(new RunRecord.Task(RunRecord.Phase.REDUCE, 0, 3, 3, 4))));
    }

    /** Fails if a component is renamed, or a new one may not be missing. */
    @Test
    void aRecordStoredByThisReleaseStaysReadable() throws IOException {
        try (InputStream in = getClass().getResourceAsStream("record-1.json")) {
            assertThat(RunJson.read(in, "record-1.json")).isEqualTo(Runs.full("label", "value"));
        }
    }

    @Test
    void fieldsOfALaterReleaseArePassedOver() throws IOException {
        assertThat(read(FIRST_REPORT.replace("\"millis\"", "\"new\":[{\"id\":1}],\"millis\"")))
                .isEqualTo(read(FIRST_REPORT));
    }

    @Test
    void keysMayComeInAnyOrderButTheVersionMustBeAmongThem() throws IOException {
        String unversioned = FIRST_REPORT.replace("\"format_version\":1,", "");

        assertThat(read(unversioned.replace("\"output\"", "\"format_version\":1,\"output\"")))
                .isEqualTo(read(FIRST_REPORT));
        assertThatThrownBy(() -> read(unversioned)).hasMessageContaining("format_version");
    }

    @Test
    void aLaterFormatIsRefused() {
        assertThatThrownBy(() -> read(FIRST_REPORT.replace("version\":1", "version\":2")))
                .hasMessageContainingAll("UNSUPPORTED_FILE", "run.json", "version 2");
    }

    @Test
    void damageIsReadOrNamedButNeverABug() {
        for (int at = 0; at < FIRST_REPORT.strip().length(); at++) {
            String cut = FIRST_REPORT.substring(0, at);
            assertThatThrownBy(() -> read(cut)).hasMessageContainingAll("CORRUPT_FILE", "run.json");
        }
        for (String wrong : List.of("null", "[]", "[null]", "{}", "{\"a\":null}", "true", "\"x\"", "1e99")) {
            Pattern.compile(":(\"[^\"]*\"|\\d+|\\[[^]{]*]|\\{[^}\\[]*})")
                    .matcher(FIRST_REPORT)
                    .results()
                    .forEach(value -> {
                        String changed =
                                FIRST_REPORT.substring(0, value.start(1)) + wrong + FIRST_REPORT.substring(value.end());
                        Throwable thrown = catchThrowable(() -> read(changed));
                        assertThat(thrown == null || thrown instanceof MillraceException)
                                .as("%s: %s", thrown, changed)
                                .isTrue();
                    });
        }
    }

    private static RunRecord read(String json) throws IOException {
        return RunJson.read(new ByteArrayInputStream(json.getBytes(UTF_8)), "run.json");
    }
}
