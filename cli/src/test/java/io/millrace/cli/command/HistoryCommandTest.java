package io.millrace.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryCommandTest extends CliFixture {
    @TempDir
    Path history;

    @Test
    void everyRunIsListedAndCanBePicked() {
        kept("convert", CUSTOMERS, "-o", output, "--tag", "team=ads", "--name", "first, \"quoted\"");
        assertThat(run(in("convert", CUSTOMERS, "--select", "nothing", "--tag", "team=adsense")))
                .isEqualTo(2);

        assertThat(listed()).hasSize(2).first().asString().contains(",failed,");
        assertThat(listed("--status", "succeeded")).singleElement().asString().contains("\"first, \"\"quoted\"\"\"");
        assertThat(listed("--tag", "team=ads")).hasSize(1);
        assertThat(listed("--tag", "team", "--since", "1h", "--user", System.getProperty("user.name")))
                .hasSize(2);
        assertThat(listed("--limit", "1")).hasSize(1);
        assertThat(listed("--until", "2020-01-01 08:00+02:00")).isEmpty();
        assertThat(listed("--since", "2999-01-01")).isEmpty();
        assertThat(listed("--user", "nobody")).isEmpty();
        assertThat(kept("history", "show", "last")).contains("failed", "UNKNOWN_COLUMN");
    }

    @Test
    void templatesReadTheHistoryAsATable() {
        kept("convert", CUSTOMERS, "-o", output);
        run(in("convert", CUSTOMERS, "-o", output));
        String table = kept("history", "path").strip();

        String result = kept(
                "aggregate",
                table,
                "--where",
                "started > timestamp '2020-01-01 00:00:00'",
                "--by",
                "status",
                "--agg",
                "count(*) as runs, count(error) as errors");

        assertThat(result.lines()).containsExactlyInAnyOrder("status,runs,errors", "succeeded,1,0", "failed,1,1");
    }

    @Test
    void theReportAndTheHistoryHoldOneRecordWhichBecomesAPage() throws IOException {
        kept(
                "join",
                ORDERS,
                CUSTOMERS,
                "--on",
                "customer_id",
                "--strategy",
                "skew",
                "--reducers",
                "2",
                "-o",
                output,
                "--report",
                report);
        Path page = folder.resolve("run.html");

        assertThat(kept("history", "show", report().get("id").asText(), "--json"))
                .isEqualTo(Files.readString(Path.of(report)));
        kept("history", "report", report, "-o", page.toString());

        assertThat(page)
                .content()
                .contains("<h2>Plan", "Timeline", "Reducer loads", "reduce 1: succeeded", "Decisions");
    }

    @Test
    void filtersComeFromThePlans() {
        kept("aggregate", ORDERS, "--where", "status = 'open'", "--by", "customer_id", "--agg", "count(*)");
        kept(
                "join",
                Path.of(ORDERS).toAbsolutePath().toString(),
                CUSTOMERS,
                "--on",
                "customer_id",
                "--left-where",
                "status = 'open'",
                "-o",
                output);

        assertThat(kept("history", "filters", ORDERS))
                .contains("2 scans", "--partition-by status")
                .containsPattern("status +2 +0 +0 ")
                .containsPattern("customer_id +0 +1 +1 +0 B")
                .doesNotContain("customers.parquet");
    }

    @Test
    void withoutValuesALiteralIsInNoFile() throws IOException {
        String keep = "-Dmillrace.history.keep=no-values";
        kept(
                keep,
                "aggregate",
                ORDERS,
                "--where",
                "status = 'paid'",
                "--by",
                "status",
                "--agg",
                "count(*) as n",
                "--partition-by",
                "status",
                "-o",
                output,
                "--report",
                report);
        assertThat(Path.of(report)).content().contains("paid");
        assertThat(run(in(keep, "convert", ORDERS, "--where", "status = 'paid'", "--select", "cast(status as int)")))
                .isEqualTo(3);

        try (Stream<Path> files = Files.walk(history)) {
            assertThat(files.filter(Files::isRegularFile))
                    .hasSize(4)
                    .allSatisfy(file -> assertThat(file).content().doesNotContain("paid"));
        }
    }

    @Test
    void aHistoryThatCannotBeWrittenOnlyWarns() throws IOException {
        history = Files.writeString(history.resolve("file"), "");

        kept("convert", CUSTOMERS, "-o", output);

        assertThat(err.toString(UTF_8))
                .containsOnlyOnce("Warning: The run is not in the history")
                .contains("Wrote ");
    }

    @Test
    void mistakesAreNamed() throws IOException {
        Files.writeString(folder.resolve("job.jhist"), "not a history");

        assertFails(2, "UNKNOWN_RUN", "\"last\"", in("history", "report", "last", "-o", output));
        assertFails(2, "INVALID_OPTION", "yesterday", in("history", "list", "--since", "yesterday"));
        assertFails(2, "INVALID_OPTION", "killed", in("history", "list", "--status", "ok"));
        assertFails(2, "UNKNOWN_TABLE", "orders", in("history", "filters", "orders"));
        assertFails(2, "PATH_NOT_FOUND", ".jhist", in("history", "import", "../examples"));
        assertFails(3, "CORRUPT_FILE", "job.jhist", in("history", "import", folder.toString()));
        assertFails(2, "INVALID_OPTION", "no-values", in("-Dmillrace.history.keep=some", "convert", ORDERS));
    }

    private List<String> listed(String... options) {
        return kept(Stream.concat(Stream.of("history", "list"), Stream.of(options))
                        .toArray(String[]::new))
                .lines()
                .skip(1)
                .toList();
    }

    private String kept(String... args) {
        succeed(in(args));
        return out.toString(UTF_8);
    }

    private String[] in(String... args) {
        return Stream.concat(Stream.of("-Dmillrace.history.dir=" + history), Stream.of(args))
                .toArray(String[]::new);
    }
}
